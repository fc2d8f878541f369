//! Maps the ranges of a fragment's word stream to the sections of the module.

use std::ops::Range;

use crate::get_capacity_bytes;

/// The section of a module that an instruction belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    /// `OpEntryPoint`.
    EntryPoints,
    /// `OpExecutionMode` and `OpExecutionModeId`.
    ExecutionModes,
    /// `OpString` that is not interned.
    Strings,
    /// `OpSource`, `OpSourceContinued` and `OpSourceExtension`.
    Sources,
    /// `OpName` and `OpMemberName`.
    Names,
    /// Decorations.
    Decorations,
    /// Global variables and specialization constants, which are interleaved with the interned declarations.
    Globals,
    /// `OpExtInst` outside functions, which follows all types and globals.
    DebugInfo,
    /// Functions without a body.
    Imports,
    /// Functions with a body.
    Code,
    /// `OpString` that follows [`Strings`](Self::Strings), and is faster to commit.
    LocalStrings,
    /// `OpExtInst` that follows [`DebugInfo`](Self::DebugInfo) and is faster to commit. No declaration may use it.
    LocalDebugInfo,
}

impl Section {
    pub(crate) const COUNT: usize = Self::LocalDebugInfo as usize + 1;
    /// The sections that contain no interned declarations, so that they can be written after id assignment.
    pub(crate) const INDEPENDENT: [Self; 9] = [
        Self::EntryPoints,
        Self::ExecutionModes,
        Self::LocalStrings,
        Self::Sources,
        Self::Names,
        Self::Decorations,
        Self::LocalDebugInfo,
        Self::Imports,
        Self::Code,
    ];

    /// Whether the section is not in [`INDEPENDENT`](Self::INDEPENDENT).
    #[inline]
    pub(crate) fn has_declarations(self) -> bool {
        matches!(self, Self::Strings | Self::Globals | Self::DebugInfo)
    }
}

/// A position in [`Section::Code`], valid until its fragment is committed or reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(crate) u32);

/// A position in the write order, valid until its fragment is committed or reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment(usize);

/// Where a run is written to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Destination {
    Append(Section),
    Insert(Mark),
    /// The run only counts as a use of its ids.
    Discard,
}

/// Consecutive instructions of the stream with one destination.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) destination: Destination,
    start: u32,
    /// Set by [`Runs::close`].
    end: u32,
}

impl Run {
    #[inline]
    pub(crate) fn word_range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Default)]
pub(crate) struct Runs {
    /// In stream order until [`close`](Self::close), and then in write order.
    pub(crate) list: Vec<Run>,
    /// The section whose next instruction can extend the last run.
    open_section: Option<Section>,
    /// The mark at which the next insertion can extend the last run.
    open_mark: Option<Mark>,
    /// The argument of each [`resume_at`](Self::resume_at), and the index of the first run after that call.
    resumptions: Vec<(Moment, usize)>,
    /// The mark and the words of each insertion, sorted by [`close`](Self::close).
    insertions: Vec<(Mark, Range<u32>)>,
    /// The words that are appended to each section, in order. Set by [`close`](Self::close).
    section_ranges: [Vec<Range<u32>>; Section::COUNT],
    /// Indexed by section. Set by [`close`](Self::close).
    word_counts: [usize; Section::COUNT],
}

impl Runs {
    /// Directs the words from `start` onwards to the end of `section`.
    #[inline(always)]
    pub(crate) fn select_section(&mut self, section: Section, start: usize) {
        if self.open_section != Some(section) {
            self.begin_section_run(section, start);
        }
    }

    #[inline(never)]
    fn begin_section_run(&mut self, section: Section, start: usize) {
        self.begin_run(Destination::Append(section), start);
    }

    /// Directs the words from `start` onwards to `mark`.
    #[inline]
    pub(crate) fn select_mark(&mut self, mark: Mark, start: usize) {
        if self.open_mark != Some(mark) {
            self.begin_run(Destination::Insert(mark), start);
        }
    }

    #[inline]
    pub(crate) fn begin_run(&mut self, destination: Destination, start: usize) {
        self.list.push(Run { destination, start: start as u32, end: 0 });
        (self.open_section, self.open_mark) = match destination {
            // Declarations are interleaved with the instructions of these sections, so each instruction is a run.
            Destination::Append(Section::Globals | Section::DebugInfo) | Destination::Discard => (None, None),
            Destination::Append(section) => (Some(section), None),
            Destination::Insert(mark) => (None, Some(mark)),
        };
    }

    /// Ends the last run, and returns the current position in the write order.
    pub(crate) fn split_run(&mut self) -> Moment {
        (self.open_section, self.open_mark) = (None, None);
        Moment(self.list.len())
    }

    pub(crate) fn resume_at(&mut self, moment: Moment) {
        let Moment(first_run) = self.split_run();
        self.resumptions.push((moment, first_run));
    }

    /// Completes the runs of a stream of `word_count` words.
    pub(crate) fn close(&mut self, word_count: usize) {
        let mut end = word_count as u32;
        for run in self.list.iter_mut().rev() {
            run.end = std::mem::replace(&mut end, run.start);
        }
        if !self.resumptions.is_empty() {
            self.list = self.iterate_write_order().flatten().map(|index| self.list[index]).collect();
        }
        for run in &self.list {
            let section = match run.destination {
                Destination::Append(section) => {
                    self.section_ranges[section as usize].push(run.start..run.end);
                    section
                }
                Destination::Insert(mark) => {
                    self.insertions.push((mark, run.start..run.end));
                    Section::Code
                }
                Destination::Discard => continue,
            };
            self.word_counts[section as usize] += (run.end - run.start) as usize;
        }
        // A stable sort is linear on the long ascending sequences that debug info produces.
        self.insertions.sort_by_key(|&(mark, _)| mark);
    }

    /// Iterates over the indices of all runs, with the runs after each resumption moved to its moment.
    fn iterate_write_order(&self) -> impl Iterator<Item = Range<usize>> {
        let get_first_run = |index: usize| self.resumptions.get(index).map_or(self.list.len(), |entry| entry.1);
        let get_moment = move |index: usize| self.resumptions.get(index).map_or(get_first_run(0), |entry| entry.0.0);
        (0..=self.resumptions.len()).flat_map(move |index| {
            let previous_moment = index.checked_sub(1).map_or(0, get_moment);
            [previous_moment..get_moment(index), get_first_run(index)..get_first_run(index + 1)]
        })
    }

    pub(crate) fn word_count(&self, section: Section) -> usize {
        self.word_counts[section as usize]
    }

    /// Calls `visit` on the word ranges of `section`, in output order.
    #[inline]
    pub(crate) fn visit_ranges<E>(
        &self,
        section: Section,
        mut visit: impl FnMut(Range<usize>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut insertions = if section == Section::Code { self.insertions.as_slice() } else { &[] };
        let to_indices = |range: &Range<u32>| range.start as usize..range.end as usize;
        for &Range { mut start, end } in &self.section_ranges[section as usize] {
            while let [(Mark(mark), inserted), later @ ..] = insertions
                && *mark <= end
            {
                if start < *mark {
                    visit(std::mem::replace(&mut start, *mark) as usize..*mark as usize)?;
                }
                visit(to_indices(inserted))?;
                insertions = later;
            }
            visit(start as usize..end as usize)?;
        }
        insertions.iter().try_for_each(|(_, inserted)| visit(to_indices(inserted)))
    }

    pub(crate) fn clear(&mut self) {
        let Self { list, open_section, open_mark, resumptions, insertions, section_ranges, word_counts } = self;
        list.clear();
        resumptions.clear();
        insertions.clear();
        section_ranges.iter_mut().for_each(Vec::clear);
        (*open_section, *open_mark, *word_counts) = Default::default();
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let Self { list, resumptions, insertions, section_ranges, .. } = self;
        let range_bytes: usize = section_ranges.iter().map(get_capacity_bytes).sum();
        get_capacity_bytes(list) + get_capacity_bytes(resumptions) + get_capacity_bytes(insertions) + range_bytes
    }
}

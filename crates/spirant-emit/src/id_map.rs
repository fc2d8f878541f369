//! Maps a fragment's ids to the module's, with one word for each id.
//!
//! [`IdMap::link_first_uses`] chains the used ids into a linked list in order of first use, on any thread. Id
//! assignment, which is serial, then only traverses that list and replaces each link with the offset from the id
//! to its final id. A literal maps to a last slot whose offset is zero, so patching a word takes no branch.

use std::cell::Cell;
use std::ops::Range;

use crate::declarations::Declarations;
use crate::id::{FIRST_FRESH_ID, MAX_LOCAL_ID_COUNT, is_in_id_range};
use crate::runs::{Destination, Runs};
use crate::{Fault, Operands, get_capacity_bytes};

const UNUSED: u32 = 0;
/// The link of the last list element.
const END_OF_LIST: u32 = u32::MAX;
/// The loop over all words executes about five instructions for each, so its own overhead is significant.
const UNROLL_FACTOR: usize = 8;

/// The declarations whose operands are being linked, each with the range of its remaining words.
type Stack = Vec<(u32, Range<usize>)>;

/// A run in a section that has declarations, which is written as soon as its ids are assigned.
#[derive(Clone, Copy)]
pub(crate) struct InterleavedRun {
    pub(crate) run_index: u32,
    /// The last id that is first used in or before the run, or 0.
    pub(crate) last_id: u32,
}

#[derive(Default)]
pub(crate) struct IdMap {
    /// For each local id from `lowest_id` up: [`UNUSED`], then the next id in the list, and then the offset to
    /// the final id. The escaped literals and one slot for all other words follow.
    pub(crate) slots: Vec<u32>,
    pub(crate) lowest_id: u32,
    /// The next id to assign, which starts as the head of the list.
    pub(crate) next_id: u32,
    /// The id that was assigned last, or 0.
    pub(crate) previous_id: u32,
    /// The tail of the list, or 0.
    pub(crate) last_id: u32,
    pub(crate) interleaved_runs: Vec<InterleavedRun>,
    pub(crate) written_run_count: usize,
    stack: Stack,
}

impl IdMap {
    /// Builds the list. A declaration follows its operands, and every other id is listed at its first use.
    pub(crate) fn link_first_uses(
        &mut self,
        stream: &mut Operands,
        declarations: &mut Declarations,
        runs: &Runs,
        fresh_id_count: usize,
    ) -> Result<(), Fault> {
        let shared_id_count = declarations.entities.len();
        let literal_count = stream.ambiguous_literals.len() + declarations.encoded.ambiguous_literals.len();
        if shared_id_count.max(fresh_id_count + literal_count) > MAX_LOCAL_ID_COUNT {
            return Err(Fault::IdBound);
        }
        self.lowest_id = FIRST_FRESH_ID - shared_id_count as u32;
        self.slots.reserve_exact(shared_id_count + fresh_id_count + literal_count + 1);
        self.slots.resize(shared_id_count + fresh_id_count, UNUSED);
        self.escape_literals(stream);
        self.escape_literals(&mut declarations.encoded);

        let head = Cell::new(END_OF_LIST);
        let slots = Cell::from_mut(self.slots.as_mut_slice()).as_slice_of_cells();
        let mut list = ListBuilder { slots, lowest_id: self.lowest_id, tail: &head };
        // Adjacent runs are scanned together.
        let mut unscanned = 0..0;
        for (run, run_index) in runs.list.iter().zip(0..) {
            let range = run.word_range();
            if range.start != unscanned.end {
                list.link_stream_ids(&stream.words[unscanned], declarations, &mut self.stack)?;
                unscanned = range.start..range.start;
            }
            unscanned.end = range.end;
            if matches!(run.destination, Destination::Append(section) if section.has_declarations()) {
                list.link_stream_ids(&stream.words[unscanned], declarations, &mut self.stack)?;
                unscanned = range.end..range.end;
                self.interleaved_runs.push(InterleavedRun { run_index, last_id: list.get_last_id() });
            }
        }
        list.link_stream_ids(&stream.words[unscanned], declarations, &mut self.stack)?;
        (self.next_id, self.last_id) = (head.get(), list.get_last_id());
        for (index, slot) in self.slots.iter_mut().enumerate().skip(shared_id_count + fresh_id_count) {
            *slot = slot.wrapping_sub(self.lowest_id + index as u32);
        }
        self.slots.push(0);
        Ok(())
    }

    /// Replaces each literal in the id range with an unlisted id that maps to the literal.
    fn escape_literals(&mut self, operands: &mut Operands) {
        for index in operands.ambiguous_literals.drain(..) {
            let id = self.lowest_id + self.slots.len() as u32;
            self.slots.push(std::mem::replace(&mut operands.words[index as usize], id));
        }
    }

    /// Returns the function that maps an assigned id to its final id, and a literal to itself.
    #[inline(always)]
    pub(crate) fn as_word_mapper(&self) -> impl Fn(u32) -> u32 + Copy {
        let (slots, lowest_id) = (self.slots.as_slice(), self.lowest_id);
        let last_index = slots.len().checked_sub(1).expect("the ids are linked");
        move |word| word.wrapping_add(slots[(word.wrapping_sub(lowest_id) as usize).min(last_index)])
    }

    pub(crate) fn clear(&mut self) {
        let Self { slots, lowest_id, next_id, previous_id, last_id, interleaved_runs, written_run_count, stack } = self;
        slots.clear();
        interleaved_runs.clear();
        stack.clear();
        (*lowest_id, *next_id, *previous_id, *last_id, *written_run_count) = Default::default();
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        get_capacity_bytes(&self.slots) + get_capacity_bytes(&self.interleaved_runs) + get_capacity_bytes(&self.stack)
    }
}

#[derive(Clone, Copy)]
struct ListBuilder<'a> {
    slots: &'a [Cell<u32>],
    lowest_id: u32,
    /// The slot of the last id, or the head of the list.
    tail: &'a Cell<u32>,
}

impl<'a> ListBuilder<'a> {
    fn get_last_id(&self) -> u32 {
        self.slots.element_offset(self.tail).map_or(0, |index| self.lowest_id + index as u32)
    }

    /// Links the ids that are first used in `words`.
    #[inline(never)]
    fn link_stream_ids(&mut self, words: &[u32], declarations: &Declarations, stack: &mut Stack) -> Result<(), Fault> {
        // A local copy stays in registers.
        let mut list = *self;
        let (chunks, remainder) = words.as_chunks::<UNROLL_FACTOR>();
        for chunk in chunks {
            for &word in chunk {
                list.link_word(word, declarations, stack).ok_or(Fault::ForeignId)?;
            }
        }
        for &word in remainder {
            list.link_word(word, declarations, stack).ok_or(Fault::ForeignId)?;
        }
        *self = list;
        Ok(())
    }

    /// Links `word` if it is an unused id. Returns `None` if it, or an operand of it, is a foreign id.
    #[inline(always)]
    fn link_word(&mut self, word: u32, declarations: &Declarations, stack: &mut Stack) -> Option<()> {
        if !self.link_unless_shared(word)? {
            self.tail = self.link_shared_id(word, declarations, stack)?;
        }
        Some(())
    }

    /// Links `word` if it is an unused fresh id. Returns false for an unused shared id, and `None` for a foreign id.
    #[inline(always)]
    fn link_unless_shared(&mut self, word: u32) -> Option<bool> {
        match self.slots.get(word.wrapping_sub(self.lowest_id) as usize) {
            Some(slot) if slot.get() != UNUSED => {}
            Some(slot) if word >= FIRST_FRESH_ID => self.append_id(word, slot),
            Some(_) => return Some(false),
            None if is_in_id_range(word) => return None,
            None => {}
        }
        Some(true)
    }

    #[inline(always)]
    fn append_id(&mut self, id: u32, slot: &'a Cell<u32>) {
        slot.set(END_OF_LIST);
        std::mem::replace(&mut self.tail, slot).set(id);
    }

    /// Links the shared id `root` after its transitive operands, depth first, and returns the new tail.
    #[inline(never)]
    fn link_shared_id(mut self, root: u32, declarations: &Declarations, stack: &mut Stack) -> Option<&'a Cell<u32>> {
        let get_word_range = |id| declarations.get_declaration(id).map_or(0..0, |found| found.word_range());
        let (mut id, mut range) = (root, get_word_range(root));
        loop {
            let Some(index) = range.next() else {
                self.append_id(id, &self.slots[(id - self.lowest_id) as usize]);
                let Some(user) = stack.pop() else { return Some(self.tail) };
                (id, range) = user;
                continue;
            };
            let operand = declarations.encoded.words[index];
            if !self.link_unless_shared(operand)? {
                // Shared ids count down, so a lower id was created after its user.
                if operand <= id {
                    return None;
                }
                stack.push((id, range));
                (id, range) = (operand, get_word_range(operand));
            }
        }
    }
}

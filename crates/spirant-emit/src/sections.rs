//! The contents of a module's sections: in memory up to a threshold, and in temporary files beyond it.

use std::io::Write;

use crate::chunks::{CHUNK_BYTES, ChunkWriter, write_chunks, write_chunks_with_read_ahead};
use crate::spill::{Extent, ExtentWriter, SpillFiles};
use crate::{Fault, IoPlace, Section, get_capacity_bytes};

/// The parts of a module, in SPIR-V's layout order.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// Includes the capabilities and extensions.
    Header,
    ExtendedSets,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Strings,
    LocalStrings,
    Sources,
    Names,
    Decorations,
    /// Separate from `Decorations`, because their relative order would depend on the fragment boundaries.
    DeclarationDecorations,
    Globals,
    DebugInfo,
    LocalDebugInfo,
    Imports,
    Code,
}

impl From<Section> for Part {
    fn from(section: Section) -> Self {
        match section {
            Section::EntryPoints => Self::EntryPoints,
            Section::ExecutionModes => Self::ExecutionModes,
            Section::Strings => Self::Strings,
            Section::LocalStrings => Self::LocalStrings,
            Section::Sources => Self::Sources,
            Section::Names => Self::Names,
            Section::Decorations => Self::Decorations,
            Section::Globals => Self::Globals,
            Section::DebugInfo => Self::DebugInfo,
            Section::LocalDebugInfo => Self::LocalDebugInfo,
            Section::Imports => Self::Imports,
            Section::Code => Self::Code,
        }
    }
}

/// The size of the temporary files that amortizes a second thread and its buffers.
const MIN_READ_AHEAD_BYTES: u64 = 4 << 20;
pub(crate) const CHUNK_WORD_COUNT: usize = CHUNK_BYTES / 4;

/// The contents of one part: extents of the temporary files, followed by little-endian words in memory.
#[derive(Default)]
struct Contents {
    extents: Vec<Extent>,
    buffer: Vec<[u8; 4]>,
}

impl Contents {
    fn append_extent(&mut self, extent: Extent) {
        match self.extents.last_mut() {
            Some(last) if (last.file_index, last.range.end) == (extent.file_index, extent.range.start) => {
                last.range.end = extent.range.end;
            }
            _ => self.extents.push(extent),
        }
    }
}

#[derive(Default)]
pub(crate) struct Sections {
    parts: [Contents; Part::Code as usize + 1],
    threshold_bytes: usize,
    buffered_bytes: usize,
    spilled_bytes: u64,
    files: SpillFiles,
}

impl Sections {
    pub(crate) fn reset(&mut self, new_threshold_bytes: usize) {
        let Self { parts, threshold_bytes, buffered_bytes, spilled_bytes, files } = self;
        for Contents { extents, buffer } in parts {
            extents.clear();
            buffer.clear();
        }
        *threshold_bytes = new_threshold_bytes;
        (*buffered_bytes, *spilled_bytes, *files) = Default::default();
    }

    #[inline]
    pub(crate) fn append_words(&mut self, part: Part, words: &[u32]) -> Result<(), Fault> {
        self.append_mapped_words(part, words, |word| word)
    }

    #[inline]
    pub(crate) fn append_mapped_words(
        &mut self,
        part: Part,
        words: &[u32],
        map_word: impl Fn(u32) -> u32,
    ) -> Result<(), Fault> {
        if self.buffered_bytes + size_of_val(words) > self.threshold_bytes {
            return self.append_and_spill(part, words, &map_word);
        }
        self.buffer_words(part, words, map_word);
        Ok(())
    }

    #[inline]
    fn buffer_words(&mut self, part: Part, words: &[u32], map_word: impl Fn(u32) -> u32) {
        self.parts[part as usize].buffer.extend(words.iter().map(move |&word| map_word(word).to_le_bytes()));
        self.buffered_bytes += size_of_val(words);
    }

    #[cold]
    fn append_and_spill(&mut self, part: Part, words: &[u32], map_word: &impl Fn(u32) -> u32) -> Result<(), Fault> {
        for chunk in words.chunks(CHUNK_WORD_COUNT) {
            while self.buffered_bytes + size_of_val(chunk) > self.threshold_bytes && self.buffered_bytes > 0 {
                self.spill_largest_buffer()?;
            }
            self.buffer_words(part, chunk, map_word);
        }
        Ok(())
    }

    /// Whether the module needs a temporary file once `word_count` more words are appended.
    pub(crate) fn exceeds_threshold(&self, word_count: usize) -> bool {
        !self.files.is_empty() || self.buffered_bytes + 4 * word_count > self.threshold_bytes
    }

    /// Appends to each part a file extent of the given word count. The returned writer must fill them in order.
    pub(crate) fn reserve_extents(
        &mut self,
        word_counts: impl Iterator<Item = (Part, usize)> + Clone,
    ) -> Result<ExtentWriter, Fault> {
        for (part, _) in word_counts.clone() {
            self.spill_buffer(part as usize)?;
            self.parts[part as usize].buffer = Vec::new();
        }
        let byte_count = word_counts.clone().map(|(_, word_count)| 4 * word_count).sum();
        let (Extent { file_index, range }, writer) = self.files.reserve_extent(byte_count)?;
        self.spilled_bytes += byte_count as u64;
        let mut start = range.start;
        for (part, word_count) in word_counts {
            let end = start + 4 * word_count as u64;
            self.parts[part as usize].append_extent(Extent { file_index, range: start..end });
            start = end;
        }
        Ok(writer)
    }

    #[cold]
    fn spill_largest_buffer(&mut self) -> Result<(), Fault> {
        let largest = (0..self.parts.len()).max_by_key(|&index| self.parts[index].buffer.len());
        largest.map_or(Ok(()), |index| self.spill_buffer(index))
    }

    fn spill_buffer(&mut self, part_index: usize) -> Result<(), Fault> {
        let contents = &mut self.parts[part_index];
        let bytes = contents.buffer.as_flattened();
        if !bytes.is_empty() {
            let (extent, mut writer) = self.files.reserve_extent(bytes.len())?;
            writer.write_bytes(bytes)?;
            self.spilled_bytes += bytes.len() as u64;
            self.buffered_bytes -= bytes.len();
            contents.buffer.clear();
            contents.append_extent(extent);
        }
        Ok(())
    }

    pub(crate) fn is_empty(&self, part: Part) -> bool {
        let Contents { extents, buffer } = &self.parts[part as usize];
        extents.is_empty() && buffer.is_empty()
    }

    pub(crate) fn byte_count(&self) -> u64 {
        self.spilled_bytes + self.buffered_bytes as u64
    }

    /// Writes every part to `out` in order, and closes the temporary files.
    pub(crate) fn write_parts(&mut self, out: &mut dyn Write, allows_read_ahead: bool) -> Result<(), Fault> {
        let files = std::mem::take(&mut self.files);
        if files.is_empty() {
            let mut buffers = self.parts.iter().map(|part| part.buffer.as_flattened());
            return buffers.try_for_each(|bytes| out.write_all(bytes)).map_err(IoPlace::Output.into_error_mapper());
        }
        if !files.is_complete() {
            return Err(Fault::Closed);
        }
        let produce_bytes = |writer: &mut ChunkWriter| {
            self.parts.iter().try_for_each(|Contents { extents, buffer }| {
                for Extent { file_index, range } in extents {
                    writer.copy_bytes(range.end - range.start, |offset, target| {
                        files.read_bytes(*file_index, range.start + offset, target)
                    })?;
                }
                let bytes = buffer.as_flattened();
                writer.copy_bytes(bytes.len() as u64, |offset, target| {
                    target.copy_from_slice(&bytes[offset as usize..][..target.len()]);
                    Ok(())
                })
            })
        };
        match allows_read_ahead && self.spilled_bytes >= MIN_READ_AHEAD_BYTES {
            true => write_chunks_with_read_ahead(out, &produce_bytes),
            false => write_chunks(out, &produce_bytes),
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.parts.iter().map(|part| get_capacity_bytes(&part.extents) + get_capacity_bytes(&part.buffer)).sum()
    }
}

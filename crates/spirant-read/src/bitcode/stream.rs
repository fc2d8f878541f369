//! The bitstream: nested blocks of records. It is read through a window, so no block has to fit in memory.
//!
//! A record is either decoded by a [`RecordVisitor`] directly from the bits, or copied into a [`Record`] first. A
//! nested block is skipped unless the caller enters it.

use super::abbreviations::{Abbreviation, Abbreviations};
use super::cursor::Cursor;
use super::operands::{OperandReader, UnabbreviatedOperands};
use spirant_ir::{Error, MemoryBudget, Result, bail, error};
use std::borrow::Cow;
use std::ops::Range;

/// The ids of the blocks that are read.
pub(super) mod block_id {
    pub const BLOCK_INFO: u64 = 0;
    pub const MODULE: u64 = 8;
    pub const ATTRIBUTE_LISTS: u64 = 9;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const IDENTIFICATION: u64 = 13;
    pub const VALUE_NAMES: u64 = 14;
    pub const METADATA: u64 = 15;
    pub const ATTACHMENTS: u64 = 16;
    pub const TYPES: u64 = 17;
    pub const BUNDLE_TAGS: u64 = 21;
    pub const METADATA_KINDS: u64 = 22;
    pub const STRING_TABLE: u64 = 23;
    pub const SYNC_SCOPES: u64 = 26;
}

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;

/// The id and location of a block, which suffice to enter it at any time.
#[derive(Clone, Copy, Default)]
pub(super) struct Header {
    pub id: u64,
    /// The bit width of the abbreviation id that starts each entry.
    pub width: u8,
    /// The byte range of the contents in the input. Both ends are multiples of four.
    pub start: u64,
    pub end: u64,
}

/// An entry of a block.
pub(super) enum Entry {
    /// A record with this code. Its operands are in the [`Record`].
    Record(u64),
    Block(Header),
    End,
}

/// An entry that is not a record.
enum ControlEntry {
    Definition(Abbreviation),
    Block(Header),
    End,
}

/// The most recent record of [`Block::read_entry`].
#[derive(Default)]
pub(super) struct Record {
    pub operands: Vec<u64>,
    /// The byte range of its blob, in metadata and string table blocks. In other blocks a blob's bytes are operands.
    pub blob: Range<u64>,
}

impl Record {
    /// An upper bound on the table memory that decoding this record allocates.
    pub fn decoded_bytes(&self) -> usize {
        const ENTRY_BYTES: usize = 128;
        ENTRY_BYTES + 2 * size_of_val(&*self.operands)
    }

    #[inline]
    fn check_budget(&self, budget: MemoryBudget, operand_count: usize) -> Result<()> {
        let must_grow = operand_count > self.operands.capacity();
        if must_grow { budget.check(|| operand_count.saturating_mul(size_of::<u64>())) } else { Ok(()) }
    }
}

/// Decodes records directly from the bitstream. It is instantiated for abbreviated and for unabbreviated records.
pub(super) trait RecordVisitor {
    /// Decodes one record. Operands that it leaves unread are skipped.
    fn visit_record(&mut self, code: u64, operands: &mut impl OperandReader) -> Result<()>;
}

/// A block that is being read.
#[derive(Default)]
pub(super) struct Block<'i> {
    header: Header,
    abbreviations: Cow<'i, Abbreviations>,
    /// The bit position of the next entry in the input.
    pub position: u64,
}

impl Block<'static> {
    /// A block that inherits no abbreviations from a [`BlockInfo`].
    pub fn new(header: Header) -> Self {
        Self { header, abbreviations: Cow::default(), position: header.start * 8 }
    }
}

impl Block<'_> {
    pub fn into_owned(self) -> Block<'static> {
        Block { abbreviations: Cow::Owned(self.abbreviations.into_owned()), ..self }
    }

    /// Moves to the bit `position`. Returns false, without moving, if it is outside the block.
    pub fn seek(&mut self, position: u64) -> bool {
        let is_inside = (self.header.start * 8..self.header.end * 8).contains(&position);
        if is_inside {
            self.position = position;
        }
        is_inside
    }

    /// Runs `read` with `cursor` at this block's position. An overrun takes priority over the errors that it causes.
    #[inline(always)]
    fn with_cursor<T>(
        &mut self,
        cursor: &mut Cursor,
        read: impl FnOnce(&mut Self, &mut Cursor) -> Result<T>,
    ) -> Result<T> {
        cursor.seek(self.position, self.header.end * 8);
        let result = read(self, cursor);
        self.position = cursor.check_position()?;
        result
    }

    /// Passes each record to `visitor`, up to the next nested block, whose header is returned, or up to the end.
    #[inline(always)]
    pub fn visit_records(&mut self, cursor: &mut Cursor, visitor: &mut impl RecordVisitor) -> Result<Option<Header>> {
        self.with_cursor(cursor, |block, cursor| {
            loop {
                let id = visit_consecutive_records(cursor, &block.abbreviations, block.header.width.into(), visitor)?;
                match read_control_entry(id, cursor)? {
                    ControlEntry::Definition(abbreviation) => block.abbreviations.to_mut().define(abbreviation)?,
                    ControlEntry::Block(header) => return Ok(Some(header)),
                    ControlEntry::End => return Ok(None),
                }
            }
        })
    }

    /// Reads the next record into `record`, or the header of the next nested block.
    pub fn read_entry(&mut self, cursor: &mut Cursor, record: &mut Record) -> Result<Entry> {
        self.with_cursor(cursor, |block, cursor| {
            loop {
                cursor.load_word();
                let id = cursor.read_fixed(block.header.width.into());
                if let Some(code) = block.buffer_record(id, cursor, record)? {
                    return Ok(Entry::Record(code));
                }
                match read_control_entry(id, cursor)? {
                    ControlEntry::Definition(abbreviation) => block.abbreviations.to_mut().define(abbreviation)?,
                    ControlEntry::Block(header) => return Ok(Entry::Block(header)),
                    ControlEntry::End => return Ok(Entry::End),
                }
            }
        })
    }

    /// Reads the record with the abbreviation `id` into `record` and returns its code; `None` if `id` starts no record.
    #[inline(always)]
    fn buffer_record(&self, id: u64, cursor: &mut Cursor, record: &mut Record) -> Result<Option<u64>> {
        let budget = cursor.window.budget;
        record.operands.clear();
        if id == UNABBREVIATED {
            let (code, mut operands) = UnabbreviatedOperands::read_header(cursor);
            record.check_budget(budget, operands.min_remaining())?;
            operands.read_all(&mut record.operands);
            return Ok(Some(code));
        }
        let Some(abbreviation) = self.abbreviations.get(id) else { return Ok(None) };
        let code = abbreviation.read_code(cursor);
        let mut operands = abbreviation.read_operands(cursor);
        operands.read_scalars(&mut record.operands);
        if matches!(self.header.id, block_id::METADATA | block_id::STRING_TABLE) {
            record.blob = operands.skip_blob().unwrap_or_default();
        }
        let count = operands.min_remaining();
        record.check_budget(budget, count)?;
        record.operands.extend((0..count).map(|_| operands.read_or_zero()));
        operands.skip_rest();
        Ok(Some(code))
    }

    /// Reads the next record into `record`, skipping nested blocks, and returns its code; `None` at the end.
    #[inline]
    pub fn read_record(&mut self, cursor: &mut Cursor, record: &mut Record) -> Result<Option<u64>> {
        loop {
            match self.read_entry(cursor, record)? {
                Entry::Record(code) => return Ok(Some(code)),
                Entry::Block(_) => {}
                Entry::End => return Ok(None),
            }
        }
    }

    /// Skips consecutive records whose code satisfies `should_skip`, and calls `visit` with the bit position and the
    /// code of each. Reads the abbreviation definitions between them.
    pub fn skip_records(
        &mut self,
        cursor: &mut Cursor,
        should_skip: impl Fn(u64) -> bool,
        mut visit: impl FnMut(u64, u64) -> Result<()>,
    ) -> Result<()> {
        self.with_cursor(cursor, |block, cursor| {
            loop {
                let position = cursor.check_position()?;
                cursor.load_word();
                let id = cursor.read_fixed(block.header.width.into());
                let skipped_code = match block.abbreviations.get(id) {
                    Some(abbreviation) => Some(abbreviation.read_code(cursor))
                        .filter(|&code| should_skip(code))
                        .inspect(|_| abbreviation.read_operands(cursor).skip_rest()),
                    None if id == UNABBREVIATED => {
                        let (code, mut operands) = UnabbreviatedOperands::read_header(cursor);
                        Some(code).filter(|&code| should_skip(code)).inspect(|_| operands.skip_rest())
                    }
                    None if id == DEFINE_ABBREVIATION => {
                        block.abbreviations.to_mut().define(Abbreviation::read_definition(cursor)?)?;
                        continue;
                    }
                    None => None,
                };
                let Some(code) = skipped_code else {
                    cursor.check_position()?;
                    cursor.seek(position, block.header.end * 8);
                    return Ok(());
                };
                visit(position, code)?;
            }
        })
    }

    /// Passes the record at the bit `position` to `visitor`. Operands that it leaves unread cost nothing.
    #[inline(always)]
    pub fn visit_record_at(&self, cursor: &mut Cursor, position: u64, visitor: &mut impl RecordVisitor) -> Result<()> {
        cursor.seek(position, self.header.end * 8);
        let id_width = self.header.width.into();
        let result = match cursor.load_and_read_masked(id_width, (1 << id_width) - 1) {
            UNABBREVIATED => {
                let (code, mut operands) = UnabbreviatedOperands::read_header(cursor);
                visitor.visit_record(code, &mut operands)
            }
            id => match self.abbreviations.get(id) {
                Some(abbreviation) => {
                    let code = abbreviation.read_code(cursor);
                    visitor.visit_record(code, &mut abbreviation.read_operands(cursor))
                }
                None => Err(undefined_abbreviation_error(id)),
            },
        };
        cursor.check_position().and(result)
    }
}

/// Passes records to `visitor`, and returns the first abbreviation id that starts no record.
#[inline(never)]
fn visit_consecutive_records(
    cursor: &mut Cursor,
    abbreviations: &Abbreviations,
    id_width: u32,
    visitor: &mut impl RecordVisitor,
) -> Result<u64> {
    let id_mask = (1 << id_width) - 1;
    loop {
        let id = cursor.load_and_read_masked(id_width, id_mask);
        if id == UNABBREVIATED {
            let (code, mut operands) = UnabbreviatedOperands::read_header(cursor);
            visitor.visit_record(code, &mut operands)?;
            operands.skip_rest();
        } else {
            let Some(abbreviation) = abbreviations.get(id) else { return Ok(id) };
            let code = abbreviation.read_code(cursor);
            let mut operands = abbreviation.read_operands(cursor);
            visitor.visit_record(code, &mut operands)?;
            operands.skip_rest();
        }
    }
}

/// Reads the entry with the built-in abbreviation `id`. The contents of a nested block are skipped.
fn read_control_entry(id: u64, cursor: &mut Cursor) -> Result<ControlEntry> {
    match id {
        END_BLOCK => Ok(ControlEntry::End),
        DEFINE_ABBREVIATION => Abbreviation::read_definition(cursor).map(ControlEntry::Definition),
        ENTER_BLOCK => {
            let (id, width) = (cursor.read_vbr(8), cursor.read_vbr(4));
            cursor.skip_padding();
            let len = 4 * cursor.read_fixed(32);
            if !(2..=32).contains(&width) || len == 0 {
                bail!(Malformed, "block {id} has an invalid header: abbreviation width {width}, length {len}");
            }
            let start = cursor.skip_bytes(len);
            Ok(ControlEntry::Block(Header { id, width: width as u8, start, end: start + len }))
        }
        _ => Err(undefined_abbreviation_error(id)),
    }
}

#[cold]
fn undefined_abbreviation_error(id: u64) -> Error {
    error!(Malformed, "abbreviation {id} is not defined")
}

/// The BLOCKINFO block: the abbreviations that every block with a given id inherits.
#[derive(Default)]
pub(super) struct BlockInfo([Abbreviations; block_id::SYNC_SCOPES as usize + 1]);

impl BlockInfo {
    pub fn read(header: Header, Stream { cursor, record }: &mut Stream) -> Result<Self> {
        const SET_BLOCK_ID: u64 = 1;
        let (mut info, mut block_id) = (Self::default(), usize::MAX);
        Block::new(header).with_cursor(cursor, |block, cursor| {
            loop {
                let (position, id) = (cursor.position(), cursor.read_fixed(header.width.into()));
                match block.buffer_record(id, cursor, record)? {
                    Some(SET_BLOCK_ID) => {
                        block_id = record.operands.first().and_then(|&id| id.try_into().ok()).unwrap_or(usize::MAX);
                    }
                    Some(_) => {}
                    None => match read_control_entry(id, cursor)? {
                        ControlEntry::Definition(it) => {
                            info.0.get_mut(block_id).map_or(Ok(()), |list| list.define(it))?
                        }
                        ControlEntry::Block(_) => bail!(Malformed, "unexpected block in BLOCKINFO at bit {position}"),
                        ControlEntry::End => return Ok(()),
                    },
                }
            }
        })?;
        Ok(info)
    }

    /// Starts to read a block whose id is one of [`block_id`].
    #[inline]
    pub fn enter_block(&self, header: Header) -> Block<'_> {
        Block { header, abbreviations: Cow::Borrowed(&self.0[header.id as usize]), position: header.start * 8 }
    }
}

/// A cursor with a record buffer.
pub(super) struct Stream<'s> {
    pub cursor: Cursor<'s>,
    pub record: Record,
}

impl<'s> Stream<'s> {
    pub fn new(source: &'s crate::Source<'s>) -> Self {
        Self { cursor: Cursor::new(source), record: Record::default() }
    }

    /// Sets the budget for the buffers and for what is decoded from them.
    pub fn set_budget(&mut self, budget: MemoryBudget) {
        self.cursor.window.budget = budget;
    }

    /// Fails unless the buffers and `decoded_bytes` fit in the budget.
    #[inline]
    pub fn check_budget(&self, decoded_bytes: impl FnOnce() -> usize) -> Result<()> {
        let window = &self.cursor.window;
        window
            .budget
            .check(|| window.heap_bytes() + self.record.operands.capacity() * size_of::<u64>() + decoded_bytes())
    }

    /// Calls `visit` with the code and operands of each record of `block`.
    #[inline]
    pub fn for_each_record(
        &mut self,
        mut block: Block,
        mut visit: impl FnMut(u64, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let mut decoded_bytes = 0;
        while let Some(code) = block.read_record(&mut self.cursor, &mut self.record)? {
            decoded_bytes += self.record.decoded_bytes();
            self.check_budget(|| decoded_bytes)?;
            visit(code, &self.record.operands)?;
        }
        Ok(())
    }
}

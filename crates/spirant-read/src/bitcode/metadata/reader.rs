//! Decodes metadata by number, in any order.

use super::fields::{MAX_USED_OPERAND_COUNT, decode_debug_node, get_used_operand_count};
use super::{ARGUMENT_LIST, EntryLocation, MetadataBlock, Numbering, OLD_STRING, VALUE, is_node_code, undefined_error};
use crate::Source;
use crate::bitcode::cursor::Cursor;
use crate::bitcode::index::Index;
use crate::bitcode::operands::{OperandReader, Operands, get_entry, to_bytes};
use crate::bitcode::stream::{Entry, RecordVisitor, Stream, block_id};
use bumpalo::Bump;
use spirant_ir::{ArenaVec, DebugLoc, GlobalId, Md, MdId, Node, NodeKind, Result, Ty, bail, error, limits};
use std::ops::Range;

const TUPLE: u64 = 3;
const DISTINCT_TUPLE: u64 = 5;
const LOCATION: u64 = 7;
const EXPRESSION: u64 = 29;

/// A node, its operands and their strings are far apart, so a file is read through many windows of one page each.
const PAGE_COUNT: u64 = 64;
const PAGE_BYTES: u64 = 4096;
const RECENT_NODE_COUNT: usize = 64;

/// The entry that a metadata number refers to.
pub(in crate::bitcode) enum MetadataEntry<'a> {
    /// A string or a node.
    Operand(Md<'a>),
    /// A value, with the ids that the module or function has for it and its type.
    Value { ty: u64, id: u64 },
    /// A `DIArgList`: the numbers of some values.
    ArgList(&'a [u64]),
}

/// The part of one record that is used.
struct RecordContents<'a> {
    code: u64,
    /// The leading operands of a record that has fields.
    prefix: [u64; MAX_USED_OPERAND_COUNT],
    prefix_length: usize,
    /// All operands of a record that is a list.
    list: &'a [u64],
    /// Whether only the code of a node is read.
    skips_nodes: bool,
    arena: &'a Bump,
}

impl<'a> RecordContents<'a> {
    #[inline(always)]
    fn new(skips_nodes: bool, arena: &'a Bump) -> Self {
        Self { code: 0, prefix: [0; _], prefix_length: 0, list: &[], skips_nodes, arena }
    }

    #[inline(always)]
    fn prefix(&self) -> &[u64] {
        &self.prefix[..self.prefix_length]
    }
}

impl RecordVisitor for RecordContents<'_> {
    #[inline(always)]
    fn visit_record(&mut self, code: u64, operands: &mut impl OperandReader) -> Result<()> {
        self.code = code;
        let max_length = match code {
            _ if self.skips_nodes && is_node_code(code) => return Ok(()),
            TUPLE | DISTINCT_TUPLE | EXPRESSION | ARGUMENT_LIST | OLD_STRING => {
                let mut list = ArenaVec::with_capacity_in(operands.min_remaining(), self.arena);
                operands.for_each(false, |operand| list.push(operand));
                self.list = list.into_bump_slice();
                return Ok(());
            }
            VALUE => 2,
            _ => get_used_operand_count(code),
        };
        self.prefix_length = operands.read_prefix(&mut self.prefix[..max_length]);
        Ok(())
    }
}

/// One thread's access to the metadata of an input.
pub(in crate::bitcode) struct MetadataReader<'i> {
    index: &'i Index,
    source: &'i Source<'i>,
    pages: Vec<Cursor<'i>>,
    stream: Stream<'i>,
    /// The numbering outside functions.
    module_numbering: Numbering,
    /// The most recently indexed function-level metadata block, and its function.
    local: MetadataBlock,
    owner: Option<GlobalId>,
    /// A direct-mapped cache of ids that are nodes. Adjacent nodes share their scope, file and types.
    recent_nodes: [Option<MdId>; RECENT_NODE_COUNT],
    /// The bytes and operands that the current request has decoded.
    decoded_count: u64,
}

impl<'i> MetadataReader<'i> {
    pub fn new(index: &'i Index, source: &'i Source<'i>) -> Self {
        Self {
            index,
            source,
            pages: Vec::new(),
            stream: Stream::new(source),
            module_numbering: Numbering::new(index.metadata.as_ref(), None),
            local: MetadataBlock::default(),
            owner: None,
            recent_nodes: [None; RECENT_NODE_COUNT],
            decoded_count: 0,
        }
    }

    /// Starts a request for one node or body. A few bits can refer to a long string any number of times, so the
    /// decoded size of a request is limited in proportion to the input.
    pub fn begin_request(&mut self) {
        self.decoded_count = 0;
    }

    #[inline]
    pub fn numbering(&self, function: Option<GlobalId>) -> Numbering {
        Numbering { function, ..self.module_numbering }
    }

    /// Decodes a node.
    pub fn read_node<'a>(&mut self, id: MdId, arena: &'a Bump) -> Result<Node<'a>> {
        let ((function, number), mut record) = (Numbering::split_id(id), RecordContents::new(false, arena));
        self.read_node_record(function, number, &mut record)?;
        let (kind, operands) = match record.code {
            TUPLE | DISTINCT_TUPLE => {
                let operands = record.list.iter().map(|&reference| self.read_operand(function, reference, true, arena));
                (NodeKind::Tuple, arena.alloc_slice_try_fill_iter(operands)?)
            }
            EXPRESSION => {
                let operands = record.list.iter().skip(1).map(|&number| Md::Bits(Ty::I64, number));
                (NodeKind::Expression, arena.alloc_slice_fill_iter(operands))
            }
            code => {
                return decode_debug_node(
                    code,
                    record.prefix(),
                    #[inline(always)]
                    |reference, may_be_value| self.read_operand(function, reference, may_be_value, arena),
                    arena,
                );
            }
        };
        Ok(Node { kind, operands, fields: &[] })
    }

    /// Decodes the `DILocation` with this `number` in `function`.
    #[inline]
    pub fn read_location(&mut self, function: GlobalId, number: u64, arena: &Bump) -> Result<DebugLoc> {
        let (numbering, mut record) = (self.numbering(Some(function)), RecordContents::new(false, arena));
        self.read_node_record(Some(function), number, &mut record)?;
        let (LOCATION, &[_, line, column, scope, inlined_at]) = (record.code, record.prefix()) else {
            bail!(Invalid, "debug location: expected a DILocation with a scope, found another node");
        };
        let inlined_at = inlined_at.checked_sub(1).map(|number| numbering.to_id(number)).transpose()?;
        Ok(DebugLoc { line: line as u32, column: column as u32, scope: numbering.to_id(scope)?, inlined_at })
    }

    #[inline(always)]
    fn read_node_record(&mut self, function: Option<GlobalId>, number: u64, record: &mut RecordContents) -> Result<()> {
        if let EntryLocation::Record { position, .. } = self.locate_entry(function, number)? {
            self.read_record(number, position, record)?;
            if is_node_code(record.code) {
                return Ok(());
            }
        }
        bail!(Invalid, "metadata {number}: expected a node, found a string or value")
    }

    /// Reads the entry with this `number`, in `function` or at module level.
    pub fn read_entry<'a>(
        &mut self,
        function: Option<GlobalId>,
        number: u64,
        arena: &'a Bump,
    ) -> Result<MetadataEntry<'a>> {
        let position = match self.locate_entry(function, number)? {
            EntryLocation::String(range) => return self.read_string(range, arena).map(MetadataEntry::Operand),
            EntryLocation::Record { position, .. } => position,
        };
        let (id, slot) = (self.numbering(function).to_id(number)?, number as usize % RECENT_NODE_COUNT);
        if self.recent_nodes[slot] == Some(id) {
            return Ok(MetadataEntry::Operand(Md::Node(id)));
        }
        let mut record = RecordContents::new(true, arena);
        self.read_record(number, position, &mut record)?;
        Ok(match record.code {
            OLD_STRING => MetadataEntry::Operand(Md::String(arena.alloc_slice_fill_iter(to_bytes(record.list)))),
            VALUE => Operands(record.prefix()).read_array().map(|[ty, id]| MetadataEntry::Value { ty, id })?,
            ARGUMENT_LIST => MetadataEntry::ArgList(record.list),
            _ => MetadataEntry::Operand(Md::Node(*self.recent_nodes[slot].insert(id))),
        })
    }

    /// `reference` is one more than a number, or 0. Unless `may_be_value`, a record is assumed to be a node.
    #[inline(always)]
    fn read_operand<'a>(
        &mut self,
        function: Option<GlobalId>,
        reference: u64,
        may_be_value: bool,
        arena: &'a Bump,
    ) -> Result<Md<'a>> {
        let Some(number) = reference.checked_sub(1) else { return Ok(Md::Null) };
        match self.locate_entry(function, number)? {
            EntryLocation::String(range) => self.read_string(range, arena),
            EntryLocation::Record { is_known_node: false, .. } if may_be_value => {
                self.read_node_or_value(function, number, arena)
            }
            EntryLocation::Record { .. } => self.numbering(function).to_id(number).map(Md::Node),
        }
    }

    #[inline(never)]
    fn read_node_or_value<'a>(&mut self, function: Option<GlobalId>, number: u64, arena: &'a Bump) -> Result<Md<'a>> {
        let value = match self.read_entry(function, number, arena)? {
            MetadataEntry::Operand(metadata) => return Ok(metadata),
            MetadataEntry::Value { id, .. } => get_entry(&self.index.values, id).map(|entry| entry.value),
            MetadataEntry::ArgList(_) => None,
        };
        let value = value.ok_or_else(|| {
            error!(Invalid, "metadata {number}: expected a module-level constant, found a function-local value")
        })?;
        Ok(Md::from_constant(&self.index.module.pool, value))
    }

    /// Finds the entry with this `number`, and indexes the block of `function` if the entry is in it.
    #[inline(always)]
    fn locate_entry(&mut self, function: Option<GlobalId>, number: u64) -> Result<EntryLocation> {
        let location = match (function, number.checked_sub(self.module_numbering.module_count)) {
            (Some(function), Some(index)) => {
                if self.owner != Some(function) {
                    self.owner = None;
                    read_function_metadata(self.index, &mut self.stream, function, &mut self.local)?;
                    self.owner = Some(function);
                }
                self.local.locate_entry(index)
            }
            _ => self.index.metadata.as_ref().and_then(|block| block.locate_entry(number)),
        };
        location.ok_or_else(|| undefined_error(number))
    }

    #[inline(always)]
    fn count_decoded(&mut self, amount: u64) -> Result<()> {
        self.decoded_count += amount;
        limits::METADATA_DECODED.check(self.decoded_count.saturating_sub(16 * self.source.size()))
    }

    #[inline(never)]
    fn read_string<'a>(&mut self, range: Range<u64>, arena: &'a Bump) -> Result<Md<'a>> {
        self.count_decoded(range.end - range.start)?;
        let window = &mut get_page(&mut self.pages, self.source, range.start)?.window;
        Ok(Md::String(arena.alloc_slice_copy(window.read_exact(range.start, (range.end - range.start) as usize)?)))
    }

    /// Reads the record of the entry `number`, which [`locate_entry`](Self::locate_entry) just found at `position`.
    #[inline(never)]
    fn read_record(&mut self, number: u64, position: u64, record: &mut RecordContents) -> Result<()> {
        let module_block = self.index.metadata.as_ref().filter(|_| number < self.module_numbering.module_count);
        let cursor = get_page(&mut self.pages, self.source, position / 8)?;
        module_block.unwrap_or(&self.local).block.visit_record_at(cursor, position, record)?;
        self.count_decoded((record.list.len() + record.prefix_length) as u64)
    }
}

/// Returns a cursor that buffers the page around `offset`, and enough more for the last record of the page.
#[inline(always)]
fn get_page<'p, 'i>(pages: &'p mut Vec<Cursor<'i>>, source: &'i Source<'i>, offset: u64) -> Result<&'p mut Cursor<'i>> {
    let slot = (offset / PAGE_BYTES % PAGE_COUNT) as usize;
    if !pages.get(slot).is_some_and(|page| page.window.contains(offset)) {
        load_page(pages, source, offset / PAGE_BYTES)?;
    }
    Ok(&mut pages[slot])
}

#[cold]
fn load_page<'i>(pages: &mut Vec<Cursor<'i>>, source: &'i Source<'i>, page: u64) -> Result<()> {
    let slot = (page % PAGE_COUNT) as usize;
    if slot >= pages.len() {
        pages.resize_with(slot + 1, || Cursor::new(source));
    }
    pages[slot].window.read_at_least(page * PAGE_BYTES, PAGE_BYTES as usize + 128).map(drop)
}

/// Reads a function's own block, which comes before its first instruction.
#[inline(never)]
fn read_function_metadata(
    index: &Index,
    stream: &mut Stream,
    function: GlobalId,
    local: &mut MetadataBlock,
) -> Result<()> {
    local.clear();
    let mut body = index.block_info.enter_block(index.body_header(function)?);
    loop {
        match body.read_entry(&mut stream.cursor, &mut stream.record)? {
            Entry::Block(header) if header.id == block_id::METADATA => {
                return local.read(stream, index.block_info.enter_block(header), |_, _| Ok(()));
            }
            Entry::Block(_) | Entry::Record(crate::bitcode::body::DECLARE_BLOCKS) => {}
            Entry::Record(_) | Entry::End => return Ok(()),
        }
    }
}

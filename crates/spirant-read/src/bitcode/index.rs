//! The module block. Bodies and metadata nodes are only located; the rest is decoded.

use super::constants::ConstantBuffers;
use super::container::Container;
use super::globals::{self, Globals};
use super::metadata::{AttachmentKinds, MetadataBlock};
use super::operands::{OperandReader, Operands, collect_bytes, to_string, unknown_code_error};
use super::stream::{Block, BlockInfo, Entry, Header, Stream, block_id};
use super::types::Types;
use super::values::ValueTable;
use super::{attributes, metadata};
use crate::Source;
use crate::assemble::TypedValue;
use spirant_ir::{DataLayout, GlobalId, GlobalKind, Module, Result, Span, Str, SyncScope, bail};

const VERSION: u64 = 1;
const TRIPLE: u64 = 2;
const DATA_LAYOUT: u64 = 3;
const ASSEMBLY: u64 = 4;
const COMDAT: u64 = 12;

/// A module, with the tables that its bodies and metadata refer to.
#[derive(Default)]
pub(super) struct Index {
    pub module: Module,
    pub block_info: BlockInfo,
    pub types: Types,
    /// The addresses of the globals, then the constants.
    pub values: Vec<TypedValue>,
    pub metadata: Option<MetadataBlock>,
    pub attachment_kinds: AttachmentKinds,
    pub bundle_tags: Vec<Str>,
    pub sync_scopes: Vec<SyncScope>,
    /// For each global: the width of its body's abbreviation ids.
    pub body_widths: Vec<u8>,
}

impl Index {
    /// Fills an empty index. After an error, the producer is set if it is known.
    pub fn read(&mut self, source: &Source, pointer_bits: Option<u32>) -> Result<()> {
        let mut stream = Stream::new(source);
        let Container { module, string_table } =
            Container::read(&mut stream, source.size(), &mut self.module.producer)?;
        self.module.strings =
            source.read_to_vec(string_table.start, (string_table.end - string_table.start) as usize)?;
        let (globals, deferred) = Default::default();
        Indexer { index: self, stream, source, pointer_bits, globals, deferred, has_types: false, body_count: 0 }
            .read(module)
    }

    /// The block of a function's body.
    pub fn body_header(&self, function: GlobalId) -> Result<Header> {
        match self.module.globals.get(function.index()).and_then(|global| global.as_function()).map(|it| it.body) {
            Some(Span { start, len: len @ 1.. }) => Ok(Header {
                id: block_id::FUNCTION,
                width: self.body_widths[function.index()],
                start: start.into(),
                end: u64::from(start) + u64::from(len),
            }),
            _ => bail!(Invalid, "function {} has no body", function.index()),
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.module.heap_bytes()
            + self.types.heap_bytes()
            + self.values.capacity() * size_of::<TypedValue>()
            + self.metadata.as_ref().map_or(0, MetadataBlock::heap_bytes)
            + self.body_widths.capacity()
    }
}

struct Indexer<'i, 's> {
    index: &'i mut Index,
    stream: Stream<'s>,
    source: &'s Source<'s>,
    pointer_bits: Option<u32>,
    globals: Globals,
    /// The blocks that are read once what they depend on is known. A module has at most one of each.
    deferred: Vec<Header>,
    has_types: bool,
    /// The number of bodies so far.
    body_count: usize,
}

impl Indexer<'_, '_> {
    fn read(mut self, header: Header) -> Result<()> {
        let mut block = Block::new(header);
        loop {
            self.check_budget()?;
            match block.read_entry(&mut self.stream.cursor, &mut self.stream.record)? {
                Entry::Record(code) => self.read_record(code)?,
                Entry::Block(header) => self.read_block(header)?,
                Entry::End => return self.finish(),
            }
        }
    }

    /// Sets the budget of the stream to the limit minus the size of the tables.
    #[inline(always)]
    fn check_budget(&mut self) -> Result<()> {
        if self.source.budget.is_limited() {
            self.stream.set_budget(self.source.budget.reserve(|| self.index.heap_bytes())?);
        }
        Ok(())
    }

    fn read_record(&mut self, code: u64) -> Result<()> {
        if globals::CODES.contains(&code) {
            self.ensure_types()?;
        }
        let Index { module, types, values, .. } = self.index;
        let operands = &self.stream.record.operands[..];
        match code {
            // Version 2 has relative operands and a string table.
            VERSION if operands != [2] => return Err(unknown_code_error("module version", Operands(operands).read()?)),
            TRIPLE => module.triple = to_string(operands),
            DATA_LAYOUT if self.has_types => bail!(Malformed, "DATALAYOUT record after the first global"),
            DATA_LAYOUT if crate::is_explicit_layout(&to_string(operands)) => {
                module.pool.set_layout(DataLayout::parse(&to_string(operands))?)?;
                module.has_layout = true;
            }
            ASSEMBLY => module.has_assembly |= !operands.is_empty(),
            COMDAT => globals::read_comdat(operands, module)?,
            _ if globals::CODES.contains(&code) => {
                if values.len() != module.globals.len() {
                    bail!(Malformed, "global record after the constants block");
                }
                values.push(self.globals.read(code, operands, types, module)?);
            }
            // Sections, hashes and the like. LLVM too skips a record that it does not know.
            _ => {}
        }
        Ok(())
    }

    fn read_block(&mut self, header: Header) -> Result<()> {
        use block_id::*;
        match header.id {
            BLOCK_INFO => {
                self.index.block_info = BlockInfo::read(header, &mut self.stream)?;
            }
            FUNCTION => self.locate_body(header)?,
            CONSTANTS => {
                self.ensure_types()?;
                let Index { module, block_info, types, values, .. } = self.index;
                let (block, cursor) = (block_info.enter_block(header), &mut self.stream.cursor);
                let mut table = ValueTable { outer: &[], inner: std::mem::take(values) };
                ConstantBuffers::default().read_block(cursor, block, types, &mut module.pool, &mut table)?;
                *values = table.inner;
            }
            TYPES | ATTRIBUTE_GROUPS | ATTRIBUTE_LISTS | METADATA_KINDS | METADATA | BUNDLE_TAGS | SYNC_SCOPES => {
                if self.find_deferred_block(header.id).is_some() {
                    bail!(Malformed, "duplicate block with id {} in the module", header.id);
                }
                self.deferred.push(header);
            }
            // Use lists, summaries, offsets of bodies, and whatever a newer version adds.
            _ => {}
        }
        Ok(())
    }

    fn find_deferred_block(&self, id: u64) -> Option<Header> {
        self.deferred.iter().copied().find(|header| header.id == id)
    }

    /// Reads the types when they are first needed: they come before the data layout, which gives their sizes.
    fn ensure_types(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.has_types, true) {
            return Ok(());
        }
        let header = self.find_deferred_block(block_id::TYPES);
        let Index { module, block_info, types, .. } = self.index;
        if !module.has_layout {
            module.pool.set_layout(crate::get_default_layout(&module.triple, self.pointer_bits))?;
        }
        if let Some(header) = header {
            // The record that needs the types must outlive them.
            let record = std::mem::take(&mut self.stream.record);
            *types = Types::read(&mut self.stream, block_info.enter_block(header), &mut module.pool)?;
            self.stream.record = record;
        }
        module.typed_pointers = types.has_typed_pointers;
        Ok(())
    }

    fn locate_body(&mut self, header: Header) -> Result<()> {
        let Some(id) = self.globals.definitions.get(self.body_count) else {
            bail!(Malformed, "expected {} function blocks, found more", self.body_count);
        };
        self.body_count += 1;
        let Index { module, body_widths, .. } = self.index;
        body_widths.resize(module.globals.len(), 0);
        body_widths[id.index()] = header.width;
        if let GlobalKind::Function(function) = &mut module.globals[id.index()].kind {
            function.body = Span { start: header.start as u32, len: (header.end - header.start) as u32 };
        }
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        use block_id::*;
        self.ensure_types()?;
        if self.body_count != self.globals.definitions.len() {
            bail!(Malformed, "expected {} function blocks, found {}", self.globals.definitions.len(), self.body_count);
        }
        let (mut groups, mut buffer) = (Vec::new(), Vec::new());
        for id in [ATTRIBUTE_GROUPS, ATTRIBUTE_LISTS, METADATA_KINDS, METADATA, BUNDLE_TAGS, SYNC_SCOPES] {
            let Some(header) = self.find_deferred_block(id) else { continue };
            self.check_budget()?;
            let Index { module, types, attachment_kinds, bundle_tags, sync_scopes, .. } = self.index;
            let (stream, block) = (&mut self.stream, self.index.block_info.enter_block(header));
            match id {
                ATTRIBUTE_GROUPS => groups = attributes::read_groups(stream, block, types, module)?,
                ATTRIBUTE_LISTS => {
                    module.attributes = attributes::read_lists(stream, block, &groups, self.source.size())?
                }
                METADATA_KINDS => *attachment_kinds = AttachmentKinds::read(stream, block)?,
                METADATA => {
                    self.index.metadata = Some(metadata::read_module_block(stream, block, attachment_kinds, module)?)
                }
                BUNDLE_TAGS => stream.for_each_record(block, |_, tag| {
                    module.add_string(collect_bytes(&mut buffer, tag)).map(|tag| bundle_tags.push(tag))
                })?,
                _ => stream.for_each_record(block, |_, name| {
                    sync_scopes.push(SyncScope::parse(collect_bytes(&mut buffer, name)));
                    Ok(())
                })?,
            }
        }
        let Index { module, values, .. } = self.index;
        module.globals.shrink_to_fit();
        module.strings.shrink_to_fit();
        values.shrink_to_fit();
        self.globals.finish(values, module)
    }
}

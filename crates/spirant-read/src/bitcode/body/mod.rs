//! Function blocks. Each record is decoded directly from the bitstream into the [`Assembler`].

mod attachments;
mod calls;
mod debug;
mod instructions;
mod origins;

use super::constants::ConstantBuffers;
use super::index::Index;
use super::metadata::MetadataReader;
use super::operands::{OperandReader, Operands, collect_bytes};
use super::stream::{Block, Header, RecordVisitor, Stream, block_id};
use super::values::ValueTable;
use crate::Source;
use crate::assemble::{Assembler, MAX_ESTIMATED_INSTRUCTIONS, TypedValue};
use bumpalo::Bump;
use origins::OriginMap;
use spirant_ir::{
    BlockId, Body, DebugLoc, Error, GlobalId, MdId, Node, Pool, ReadOptions, Reader, Result, Ty, Value, bail, error,
    limits,
};
use std::mem::take;

pub(super) const DECLARE_BLOCKS: u64 = 1;

/// A lower bound on the average size of an instruction record in practice.
const MIN_BYTES_PER_INSTRUCTION: u64 = 3;
/// Replaces [`MAX_ESTIMATED_INSTRUCTIONS`] if there is no memory limit, because unused capacity is not resident.
const MAX_UNLIMITED_ESTIMATE: usize = 1 << 18;

/// One thread's reader.
pub(super) struct BodyReader<'i> {
    index: &'i Index,
    stream: Stream<'i>,
    metadata: MetadataReader<'i>,
    constants: ConstantBuffers,
    /// The storage of [`ValueTable::inner`] between bodies.
    values: Vec<TypedValue>,
    buffers: Buffers,
}

/// Per-body state whose memory is reused.
#[derive(Default)]
struct Buffers {
    origins: OriginMap,
    /// The ids of the results of dropped instructions, which alias other values.
    alias_ids: Vec<u64>,
    /// The tags of the operand bundles of the next call.
    bundle_tags: Vec<u64>,
    /// The operands of one instruction.
    args: Vec<Value>,
    /// The operands of one uncommon record.
    record: Vec<u64>,
    name: Vec<u8>,
}

impl Buffers {
    fn clear(&mut self) {
        let Self { origins, alias_ids, bundle_tags, args: _, record: _, name: _ } = self;
        origins.clear();
        alias_ids.clear();
        bundle_tags.clear();
    }
}

/// Counts the records of a function block that may become instructions.
struct InstructionCounter {
    count: usize,
    counts_debug_records: bool,
}

impl RecordVisitor for InstructionCounter {
    #[inline(always)]
    fn visit_record(&mut self, code: u64, _: &mut impl OperandReader) -> Result<()> {
        self.count += usize::from(match code {
            debug::SAME_LOCATION | debug::LOCATION => false,
            debug::VALUE..=debug::DECLARE_VALUE => self.counts_debug_records,
            _ => true,
        });
        Ok(())
    }
}

impl<'i> BodyReader<'i> {
    pub fn new(index: &'i Index, source: &'i Source<'i>) -> Self {
        let (constants, values, buffers) = Default::default();
        let (stream, metadata) = (Stream::new(source), MetadataReader::new(index, source));
        Self { index, stream, metadata, constants, values, buffers }
    }

    fn estimate_instruction_count(&mut self, header: Header, options: ReadOptions, pool: &Pool) -> usize {
        let estimate = ((header.end - header.start) / MIN_BYTES_PER_INSTRUCTION) as usize;
        if estimate <= MAX_ESTIMATED_INSTRUCTIONS || estimate <= MAX_UNLIMITED_ESTIMATE && !pool.budget.is_limited() {
            return estimate;
        }
        let mut block = self.index.block_info.enter_block(header);
        let mut counter = InstructionCounter { count: 0, counts_debug_records: options.debug };
        // Decoding reports any error, with the index of the instruction.
        while let Ok(Some(_)) = block.visit_records(&mut self.stream.cursor, &mut counter) {}
        counter.count
    }

    fn decode_body<'a>(
        &mut self,
        function: GlobalId,
        options: ReadOptions,
        pool: &mut Pool,
        arena: &'a Bump,
    ) -> Result<Body<'a>> {
        let header = self.index.body_header(function)?;
        self.stream.set_budget(pool.budget);
        let capacity = self.estimate_instruction_count(header, options, pool);
        let Self { index, stream, metadata, constants, values, buffers } = self;
        buffers.clear();
        metadata.begin_request();
        let mut decoder = Decoder {
            index,
            function,
            options,
            arena,
            assembler: Assembler::new(&index.module, function, options, pool, arena, capacity)?,
            metadata,
            values: ValueTable { outer: &index.values, inner: take(values) },
            buffers,
            declared_block_count: 0,
            location: None,
        };
        let params = decoder.assembler.params().iter().enumerate();
        decoder
            .values
            .inner
            .extend(params.map(|(index, param)| TypedValue { value: Value::inst(index), ty: param.ty }));
        let mut block = index.block_info.enter_block(header);
        while let Some(header) =
            block.visit_records(&mut stream.cursor, &mut decoder).map_err(|error| decoder.add_error_context(error))?
        {
            decoder.read_nested_block(header, stream, constants)?;
        }
        let body = decoder.finish();
        if decoder.values.inner.len() <= MAX_ESTIMATED_INSTRUCTIONS {
            *values = decoder.values.inner;
            values.clear();
        }
        body
    }
}

impl Reader for BodyReader<'_> {
    fn read_body<'a>(
        &mut self,
        function: GlobalId,
        options: ReadOptions,
        pool: &mut Pool,
        arena: &'a Bump,
    ) -> Result<Body<'a>> {
        self.decode_body(function, options, pool, arena).map_err(|error| super::add_producer(error, &self.index.module))
    }

    fn read_node<'a>(&mut self, id: MdId, arena: &'a Bump) -> Result<Node<'a>> {
        self.metadata.begin_request();
        self.metadata.read_node(id, arena).map_err(|error| super::add_producer(error, &self.index.module))
    }
}

/// The state of one body.
struct Decoder<'a, 'd, 'i, 'm> {
    index: &'i Index,
    function: GlobalId,
    options: ReadOptions,
    arena: &'a Bump,
    assembler: Assembler<'a, 'd, 'm>,
    metadata: &'d mut MetadataReader<'i>,
    values: ValueTable<'i>,
    buffers: &'d mut Buffers,
    /// The operand of the DECLAREBLOCKS record.
    declared_block_count: u64,
    /// The most recent debug location.
    location: Option<DebugLoc>,
}

impl<'a> Decoder<'a, '_, '_, '_> {
    /// The number of instruction records so far.
    fn record_count(&self) -> usize {
        self.buffers.origins.record_count(self.assembler.inst_count())
    }

    /// A record that fails has no instruction to print, so the message gives its position.
    #[cold]
    fn add_error_context(&self, error: Error) -> Error {
        super::replace_message(&error, format!("instruction {}: {}", self.record_count() + 1, error.message()))
    }

    fn declare_blocks(&mut self, count: u64) -> Result<()> {
        if std::mem::replace(&mut self.declared_block_count, count) != 0 {
            bail!(Malformed, "duplicate DECLAREBLOCKS record");
        }
        limits::INSTRUCTIONS.check(count).map(|()| self.assembler.reserve_blocks(count as usize))
    }

    fn read_nested_block(
        &mut self,
        header: Header,
        stream: &mut Stream,
        constants: &mut ConstantBuffers,
    ) -> Result<()> {
        let Index { block_info, types, .. } = self.index;
        match header.id {
            block_id::CONSTANTS => {
                let block = block_info.enter_block(header);
                constants.read_block(&mut stream.cursor, block, types, self.assembler.pool, &mut self.values)
            }
            block_id::ATTACHMENTS => self.read_attachments(&mut stream.cursor, block_info.enter_block(header)),
            block_id::VALUE_NAMES if self.assembler.keeps_param_names() => {
                self.read_names(stream, block_info.enter_block(header))
            }
            // The metadata reader locates the function's metadata block when it needs it.
            _ => Ok(()),
        }
    }

    fn read_names(&mut self, stream: &mut Stream, block: Block) -> Result<()> {
        const VALUE: u64 = 1;
        const BLOCK: u64 = 2;
        let first_id = self.values.outer.len() as u64;
        let param_ids = first_id..first_id + self.assembler.params().len() as u64;
        stream.for_each_record(block, |code, operands| {
            let mut operands = Operands(operands);
            let id = operands.read()?;
            let named = match code {
                VALUE if self.buffers.alias_ids.binary_search(&id).is_err() => self.values.get(id).map(|it| it.value),
                BLOCK => Some(self.get_block(id)?),
                _ => None,
            };
            let name = collect_bytes(&mut self.buffers.name, operands.0);
            match named {
                Some(param) if code == VALUE && param_ids.contains(&id) => {
                    self.assembler.set_param_name(param.index(), name)
                }
                Some(value) => self.assembler.set_name(value, name),
                None => {}
            }
            Ok(())
        })
    }

    fn finish(&mut self) -> Result<Body<'a>> {
        let (expected, actual) = (self.declared_block_count, self.assembler.block_count());
        let body = self.assembler.finish(|id, _| {
            self.values.get(id.into()).map(|it| it.value).ok_or_else(|| error!(Malformed, "value {id} is not defined"))
        });
        if expected != actual as u64 {
            bail!(Malformed, "DECLAREBLOCKS: expected {expected} blocks, found {actual}");
        }
        body
    }

    /// The value with this `id`, or a forward reference of type `ty`.
    #[inline(always)]
    fn get_value(&mut self, id: u64, ty: Ty) -> Result<Value> {
        match self.values.get(id) {
            Some(entry) => Ok(entry.value),
            None => self.assembler.add_forward_reference(id.try_into().unwrap_or(u32::MAX), ty),
        }
    }

    /// Reads a relative operand whose type `ty` follows from the rest of the record.
    #[inline(always)]
    fn read_value(&mut self, operands: &mut impl OperandReader, ty: Ty) -> Result<Value> {
        let distance = operands.read()?;
        match self.values.get_relative(distance) {
            Some(entry) => Ok(entry.value),
            None => self.get_forward_value(distance, ty),
        }
    }

    /// Reads a relative operand, which is followed by its type if it is a forward reference.
    #[inline(always)]
    fn read_typed_value(&mut self, operands: &mut impl OperandReader) -> Result<TypedValue> {
        let distance = operands.read()?;
        match self.values.get_relative(distance) {
            Some(entry) => Ok(entry),
            None => {
                let ty = self.read_type(operands)?;
                self.get_forward_value(distance, ty).map(|value| TypedValue { value, ty })
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn get_forward_value(&mut self, distance: u64, ty: Ty) -> Result<Value> {
        self.assembler.add_forward_reference(self.values.to_absolute(distance) as u32, ty)
    }

    #[inline(always)]
    fn read_type(&self, operands: &mut impl OperandReader) -> Result<Ty> {
        self.index.types.get(operands.read()?)
    }

    #[inline(always)]
    fn get_block(&self, index: u64) -> Result<Value> {
        if index >= self.declared_block_count {
            return Err(undefined_block_error(index));
        }
        Ok(BlockId::new(index as usize).into())
    }
}

#[cold]
fn undefined_block_error(index: u64) -> Error {
    error!(Malformed, "block {index} is not defined")
}

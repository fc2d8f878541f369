//! Replaces each qualifying alloca with one for each slice, which is only loaded and stored as a whole.

use super::accesses::{Address, AllocaAccesses, is_copy, is_fill};
use super::convert::{build_fill_value, convert_from_integer, convert_to_integer, reinterpret_value};
use super::slices::{Slice, compute_slices, find_overlapping};
use crate::debug_expressions::{ExpressionEdit, ExpressionEditor};
use crate::escape::is_lifetime_marker;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, rewrite_body};
use bumpalo::Bump;
use spirant_ir::{Align, BinOp, Body, Builder, Cfg, DebugRecord, Flags, Inst, Op, Pool, Result, Ty, Value};

/// Bounds the `#dbg_declare`s that are kept for one alloca, because each has a record at every store.
const MAX_DECLARATION_COUNT: u8 = 4;

/// Returns the new body and the indices of its new allocas; `None` if no alloca qualifies.
pub(super) fn split_allocas<'a>(
    body: &Body<'a>,
    cfg: &Cfg,
    pool: &mut Pool,
    arena: &'a Bump,
) -> Result<Option<(Body<'a>, Vec<usize>)>> {
    let found = AllocaAccesses::collect(body, cfg, pool, arena);
    let mut accesses = found.accesses.as_slice();
    let partitions = arena.alloc_slice_fill_with(body.insts.len(), |index| {
        let (Op::Alloca { allocated, .. }, Some(_)) = (body.insts[index].op, found.sizes[index]) else { return None };
        let start = accesses.partition_point(|access| access.address.alloca < index);
        let own = accesses.split_off(..accesses.partition_point(|access| access.address.alloca <= index))?;
        let slices = arena.alloc_slice_copy(&compute_slices(pool, allocated, &own[start..])?);
        Some(&*arena.alloc(Partition { slices, first_variable: 0 }))
    });
    if partitions.iter().all(Option::is_none) {
        return Ok(None);
    }
    let (declaration_budgets, expressions) =
        (arena.alloc_slice_fill_copy(body.insts.len(), 0), ExpressionEditor::new(body));
    let mut splitter = Splitter { found: &found, partitions, variables: Vec::new(), declaration_budgets, expressions };
    let body = rewrite_body(body, cfg, pool, arena, &mut splitter)?;
    Ok(Some((splitter.expressions.finish(body, arena), splitter.variables)))
}

/// The slices of one alloca.
#[derive(Clone, Copy)]
struct Partition<'a> {
    slices: &'a [Slice],
    /// The index in the new body of the first slice's alloca. The others follow it.
    first_variable: usize,
}

impl Partition<'_> {
    fn load_slice(&self, b: &mut Builder, index: usize) -> Value {
        let ty = self.slices[index].ty;
        b.load(ty, Value::inst(self.first_variable + index), b.pool.abi_align(ty), Flags::empty())
    }

    fn store_slice(&self, b: &mut Builder, index: usize, value: Value) {
        let (value, align) =
            (reinterpret_value(b, value, self.slices[index].ty), b.pool.abi_align(self.slices[index].ty));
        b.store(value, Value::inst(self.first_variable + index), align, Flags::empty());
    }

    /// Reads a `ty` at `offset`, which need not be on a boundary of a slice.
    fn build_read(&self, b: &mut Builder, offset: u64, ty: Ty) -> Value {
        if b.pool.is_aggregate(ty) {
            let member_count = b.pool.member_count(ty);
            let read_member = |index| {
                let member = b.pool.member(ty, index).expect("the index is below the member count");
                self.build_read(b, offset + b.pool.member_offset(ty, index), member)
            };
            let members: Vec<_> = (0..member_count).map(read_member).collect();
            return b.compose(ty, &members);
        }
        let leaf = Slice::new(b.pool, offset, ty);
        let indices = find_overlapping(self.slices, offset..leaf.end());
        if let [slice] = self.slices[indices.clone()] {
            let is_leaf = |part: Slice| (part.offset, part.size) == (leaf.offset, leaf.size);
            let lane = slice.iter_lanes(b.pool).position(is_leaf);
            if is_leaf(slice) || lane.is_some() {
                let value = self.load_slice(b, indices.start);
                let value = lane.map_or(value, |lane| b.extract(value, lane as u32));
                return reinterpret_value(b, value, ty);
            }
        }
        let lanes: Vec<_> = leaf.iter_lanes(b.pool).map(|lane| self.build_read(b, lane.offset, lane.ty)).collect();
        if !lanes.is_empty() {
            return b.compose(ty, &lanes);
        }
        let mut result = None;
        for index in indices {
            let (slice, value) = (self.slices[index], self.load_slice(b, index));
            let bytes = convert_to_integer(b, value);
            let bytes = shift_bytes(b, BinOp::LShr, bytes, offset.saturating_sub(slice.offset));
            let bytes = b.resize(bytes, Ty::int(8 * leaf.size as u32), false);
            let bytes = shift_bytes(b, BinOp::Shl, bytes, slice.offset.saturating_sub(offset));
            result = Some(result.map_or(bytes, |result| b.or(result, bytes)));
        }
        convert_from_integer(b, result.expect("every byte that is read is in a slice"), ty)
    }

    /// Writes `value` at `offset`. Each of its scalars and vectors covers whole slices.
    fn build_write(&self, b: &mut Builder, offset: u64, mut value: Value) {
        let ty = b.type_of(value);
        if b.pool.is_aggregate(ty) {
            for index in 0..b.pool.member_count(ty) {
                let member = b.extract(value, index as u32);
                self.build_write(b, offset + b.pool.member_offset(ty, index), member);
            }
            return;
        } else if ty.is_primitive() && value.is_constant() && b.pool.is_undefined(value) {
            // An undefined slice would spread to the others that a wider read combines it with.
            value = b.zero(ty);
        }
        let leaf = Slice::new(b.pool, offset, ty);
        let (indices, lanes) = (find_overlapping(self.slices, offset..leaf.end()), leaf.iter_lanes(b.pool));
        let starts_slice = |lane: Slice| self.slices.binary_search_by_key(&lane.offset, |slice| slice.offset).is_ok();
        if indices.len() == 1 {
            self.store_slice(b, indices.start, value);
        } else if lanes.clone().next().is_some() && lanes.clone().all(starts_slice) {
            for (lane, index) in lanes.zip(0..) {
                let element = b.extract(value, index);
                self.build_write(b, lane.offset, element);
            }
        } else {
            let bytes = convert_to_integer(b, value);
            for index in indices {
                let part = shift_bytes(b, BinOp::LShr, bytes, self.slices[index].offset - offset);
                let part = convert_from_integer(b, part, self.slices[index].ty);
                self.store_slice(b, index, part);
            }
        }
    }
}

fn shift_bytes(b: &mut Builder, op: BinOp, value: Value, byte_count: u64) -> Value {
    if byte_count == 0 { value } else { b.binary_imm(op, value, 8 * byte_count as i64) }
}

struct Splitter<'a, 'f> {
    found: &'f AllocaAccesses<'a>,
    /// By instruction index.
    partitions: &'a mut [Option<&'a Partition<'a>>],
    variables: Vec<usize>,
    /// By instruction index: how many more `#dbg_declare`s are kept. It is 0 until the slices are allocated.
    declaration_budgets: &'a mut [u8],
    expressions: ExpressionEditor<'a>,
}

impl<'a> Splitter<'a, '_> {
    /// The partition and the offset that an operand of the old body points to.
    fn resolve_pointer(&self, pointer: Value) -> Option<(&'a Partition<'a>, u64)> {
        let Address { alloca, offset } = self.found.get_address(pointer)?;
        Some((self.partitions[alloca]?, offset))
    }

    fn create_variables(&mut self, b: &mut Builder<'a, '_, '_>, index: usize) {
        let Some(partition) = &mut self.partitions[index] else { return };
        *partition = b.arena.alloc(Partition { first_variable: b.insts().len(), ..**partition });
        self.declaration_budgets[index] = MAX_DECLARATION_COUNT;
        self.variables.extend(partition.slices.iter().map(|slice| b.alloca(slice.ty).0.index()));
    }

    /// Copies or fills by the slices of the destination if that is split, and else by those of the source.
    fn build_raw_access(&self, b: &mut Builder, inst: &Inst, operands: &[Operand], aligns: [Align; 2]) {
        let length = b.pool.as_bits(inst.args[2]).expect("the length is constant");
        let [destination, source] = [0, 1].map(|position| self.resolve_pointer(inst.args[position]));
        let (partition, start) = destination.or(source).expect("an operand is split");
        let indices = find_overlapping(partition.slices, start..start + length);
        // The operands of `memmove` may overlap, so all reads precede the writes.
        let read_slice = |slice: &Slice| match (source, slice.offset - start) {
            _ if is_fill(inst.op) => build_fill_value(b, operands[1].value(), slice.ty),
            (Some((source, source_start)), offset) => source.build_read(b, source_start + offset, slice.ty),
            (None, offset) => {
                let pointer = b.offset(operands[1].value(), offset);
                b.load(slice.ty, pointer, aligns[1].at_offset(offset), Flags::empty())
            }
        };
        let values: Vec<_> = partition.slices[indices.clone()].iter().map(read_slice).collect();
        for (index, value) in indices.zip(values) {
            if destination.is_some() {
                partition.store_slice(b, index, value);
            } else {
                let offset = partition.slices[index].offset - start;
                let pointer = b.offset(operands[0].value(), offset);
                b.store(value, pointer, aligns[0].at_offset(offset), Flags::empty());
            }
        }
    }
}

impl<'a> Rewriter<'a> for Splitter<'a, '_> {
    fn requires_rewrite(&mut self, index: usize, inst: &Inst, _: &Body, _: &mut Pool) -> Result<bool> {
        Ok(self.partitions[index].is_some() || inst.args.iter().any(|&it| self.resolve_pointer(it).is_some()))
    }

    fn rewrite_debug_record(&mut self, b: &mut Builder<'a, '_, '_>, record: &Inst, _: Parts<'a>) -> bool {
        let Some(Address { alloca, offset: 0 }) = self.found.get_address(record.args[2]) else { return false };
        let (Op::Debug(DebugRecord::Declare), Some(partition), budget @ 1..) =
            (record.op, self.partitions[alloca], self.declaration_budgets[alloca])
        else {
            return false;
        };
        self.declaration_budgets[alloca] = budget - 1;
        for (slice, variable) in partition.slices.iter().zip(partition.first_variable..) {
            let narrow_fragment = |edit: &mut ExpressionEdit| {
                if Some(slice.size) != self.found.sizes[alloca] {
                    edit.fragment = Some((edit.fragment.map_or(0, |(offset, _)| offset) + slice.offset, slice.size));
                }
            };
            let expression = self.expressions.edit_expression(record.args[1], narrow_fragment);
            b.inst(record.op, record.ty, &[record.args[0], expression, Value::inst(variable)]);
        }
        !partition.slices.is_empty()
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        index: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let resolve = |position: usize| self.resolve_pointer(inst.args[position]).expect("the pointer is split");
        match inst.op {
            Op::Alloca { .. } => self.create_variables(b, index),
            Op::Load { .. } => {
                let (partition, offset) = resolve(0);
                let value = partition.build_read(b, offset, inst.ty);
                return Ok(alloc_part(b, value));
            }
            Op::Store { .. } => {
                let (partition, offset) = resolve(1);
                partition.build_write(b, offset, operands[0].value());
            }
            Op::Intrinsic { aligns, .. } if is_copy(inst.op) || is_fill(inst.op) => {
                self.build_raw_access(b, inst, operands, aligns);
            }
            op => debug_assert!(is_lifetime_marker(op) || self.found.addresses[index].is_some()),
        }
        Ok(&[])
    }
}

//! Constants blocks, of a module or of a function.
//!
//! A constant may refer to a later one. Constants with operands therefore stay pending until the end of the block, and
//! are then built in dependency order and folded as the text reader folds them.

use super::cursor::Cursor;
use super::operands::{OperandReader, Operands, decode_signed, to_bytes, unknown_code_error};
use super::operators;
use super::stream::{Block, RecordVisitor};
use super::types::Types;
use super::values::ValueTable;
use crate::assemble::{TypedValue, expand_shuffle_mask, fold};
use spirant_ir::{
    Constant, Error, Flags, InlineAsm, MemoryBudget, Op, Pool, Result, Ty, Value, bail, error, limits, print,
};
use std::ops::Range;

const SET_TYPE: u64 = 1;
const NULL: u64 = 2;
const UNDEF: u64 = 3;
const INTEGER: u64 = 4;
const WIDE_INTEGER: u64 = 5;
const FLOAT: u64 = 6;
const AGGREGATE: u64 = 7;
const STRING: u64 = 8;
const C_STRING: u64 = 9;
const BINARY: u64 = 10;
const CAST: u64 = 11;
const OLD_GEP: u64 = 12;
const SELECT: u64 = 13;
const EXTRACT_ELEMENT: u64 = 14;
const INSERT_ELEMENT: u64 = 15;
const SHUFFLE: u64 = 16;
const COMPARE: u64 = 17;
const RESIZING_SHUFFLE: u64 = 19;
const OLD_INBOUNDS_GEP: u64 = 20;
const BLOCK_ADDRESS: u64 = 21;
const DATA: u64 = 22;
const OLD_RANGED_GEP: u64 = 24;
const UNARY: u64 = 25;
const POISON: u64 = 26;
const DSO_LOCAL_EQUIVALENT: u64 = 27;
const OLD_INLINE_ASSEMBLY: u64 = 28;
const NO_CFI: u64 = 29;
const INLINE_ASSEMBLY: u64 = 30;
const RANGED_GEP: u64 = 31;
const GEP: u64 = 32;
const OLD_SIGNED_POINTER: u64 = 33;
const SIGNED_POINTER: u64 = 34;
const BYTE: u64 = 35;
const WIDE_BYTE: u64 = 36;

/// The number of values between two checks of the limits and the memory budget.
const CHECK_INTERVAL: usize = 256;

/// A constant whose operands may not be built yet.
struct PendingConstant {
    /// Its index in [`ValueTable::inner`], which holds a [`Value::forward`] of its pending index until it is built.
    value_index: usize,
    form: PendingForm,
    /// A range of [`ConstantBuffers::operand_ids`].
    operands: Range<usize>,
}

#[derive(Clone, Copy)]
enum PendingForm {
    /// Equal to its only operand.
    Alias,
    Aggregate,
    Expr(Op, Flags),
}

/// Buffers that are reused from block to block.
#[derive(Default)]
pub(super) struct ConstantBuffers {
    pending: Vec<PendingConstant>,
    /// The value ids of the operands of the pending constants.
    operand_ids: Vec<u64>,
    /// A stack of the operands of the constants that are being built.
    args: Vec<Value>,
    /// The operands of one uncommon record.
    record: Vec<u64>,
}

impl ConstantBuffers {
    /// Reads `block` into `pool` and `values`.
    pub fn read_block(
        &mut self,
        cursor: &mut Cursor,
        mut block: Block,
        types: &Types,
        pool: &mut Pool,
        values: &mut ValueTable,
    ) -> Result<()> {
        self.pending.clear();
        self.operand_ids.clear();
        self.args.clear();
        let budget = cursor.window.budget;
        let mut decoder = ConstantDecoder { buffers: self, types, pool, values, budget, current_type: Some(Ty::I32) };
        while block.visit_records(cursor, &mut decoder)?.is_some() {}
        decoder.check_limits(0)?;
        (0..decoder.buffers.pending.len())
            .try_for_each(|index| decoder.build_pending(decoder.buffers.pending[index].value_index, 0))
    }
}

/// The state of one block.
struct ConstantDecoder<'d, 'i, 'm> {
    buffers: &'d mut ConstantBuffers,
    types: &'d Types,
    pool: &'d mut Pool<'m>,
    values: &'d mut ValueTable<'i>,
    budget: MemoryBudget,
    /// The operand of the most recent SETTYPE record; `None` if that type is unsupported.
    current_type: Option<Ty>,
}

impl RecordVisitor for ConstantDecoder<'_, '_, '_> {
    #[inline(always)]
    fn visit_record(&mut self, code: u64, operands: &mut impl OperandReader) -> Result<()> {
        if code == SET_TYPE {
            return self.set_type(operands.read()?);
        }
        let ty = self.current_type.unwrap_or(Ty::TOKEN);
        let value = match code {
            _ if self.current_type.is_none() => {
                self.pool.add(ty, Constant::Unsupported("a constant of an unsupported type"))
            }
            NULL => self.pool.add(ty, Constant::Zero),
            UNDEF => self.pool.add(ty, Constant::Undef),
            POISON => self.pool.add(ty, Constant::Poison),
            INTEGER | BYTE if ty.is_int() => self.pool.signed(ty, decode_signed(operands.read()?) as i64),
            FLOAT if ty.is_float() && ty.bits() <= 64 => self.pool.bits(ty, operands.read()?),
            STRING | C_STRING | DATA => self.decode_data(ty, code == C_STRING, operands)?,
            _ => {
                self.check_limits(operands.min_remaining().saturating_mul(3 * size_of::<u64>()))?;
                operands.collect_rest(&mut self.buffers.record);
                self.decode_buffered_record(code, ty)?
            }
        };
        self.values.inner.push(TypedValue { value, ty });
        if self.values.inner.len().is_multiple_of(CHECK_INTERVAL) { self.check_limits(0) } else { Ok(()) }
    }
}

impl ConstantDecoder<'_, '_, '_> {
    /// Checks the number of constants, and that the tables and `additional_bytes` fit in the budget.
    #[inline]
    fn check_limits(&self, additional_bytes: usize) -> Result<()> {
        limits::TABLE_ENTRIES.check(self.pool.constant_count() as u64 + self.values.next_id())?;
        self.budget.check(|| {
            // A pending constant takes as much again in the pool once it is built.
            let pending_bytes = 2 * (size_of_val(&*self.buffers.pending) + size_of_val(&*self.buffers.operand_ids));
            additional_bytes.saturating_add(pending_bytes + self.pool.heap_bytes() + size_of_val(&*self.values.inner))
        })
    }

    #[inline(always)]
    fn set_type(&mut self, id: u64) -> Result<()> {
        let is_in_function = !self.values.outer.is_empty();
        self.current_type = if is_in_function { Some(self.types.get(id)?) } else { self.types.get_if_supported(id)? };
        match self.current_type {
            Some(ty @ (Ty::VOID | Ty::LABEL | Ty::METADATA)) => Err(self.type_error("a first-class type", ty)),
            Some(ty) if self.pool.signature(ty).is_some() => Err(self.type_error("a first-class type", ty)),
            _ => Ok(()),
        }
    }

    #[cold]
    fn type_error(&self, expected: &str, actual: Ty) -> Error {
        error!(Malformed, "type of a constant record: expected {expected}, found {}", print::ty(self.pool, actual))
    }

    /// Decodes an array or vector of numbers directly into the pool, so that a large table is never copied.
    #[inline(always)]
    fn decode_data(&mut self, ty: Ty, is_null_terminated: bool, operands: &mut impl OperandReader) -> Result<Value> {
        let Some((element, expected_count)) = self.pool.data_shape(ty) else {
            return Err(self.type_error("an array or vector of 8-, 16-, 32- or 64-bit numbers", ty));
        };
        let size = element.bits() as usize / 8;
        let max_len = (operands.min_remaining() + 1) * size;
        self.budget.check(|| self.pool.heap_bytes() + max_len)?;
        let mut count = 0;
        let value = self.pool.add_data(
            ty,
            max_len,
            #[inline(always)]
            |bytes| {
                let start = bytes.len();
                operands.for_each(
                    element.is_float(),
                    #[inline(always)]
                    |number| {
                        // A copy of constant length is much faster than one of `size` bytes.
                        let len = bytes.len();
                        bytes.extend_from_slice(&number.to_le_bytes());
                        bytes.truncate(len + size);
                    },
                );
                if is_null_terminated {
                    bytes.resize(bytes.len() + size, 0);
                }
                count = (bytes.len() - start) as u64 >> size.ilog2();
                Ok(())
            },
        )?;
        if count != expected_count {
            bail!(Malformed, "constant data: expected {expected_count} elements, found {count}");
        }
        Ok(value)
    }

    /// Decodes the record whose operands are in the buffer.
    #[inline(never)]
    fn decode_buffered_record(&mut self, code: u64, ty: Ty) -> Result<Value> {
        let buffer = std::mem::take(&mut self.buffers.record);
        let value = self.decode_uncommon_record(code, Operands(&buffer), ty);
        self.buffers.record = buffer;
        value
    }

    fn decode_uncommon_record(&mut self, code: u64, mut operands: Operands, ty: Ty) -> Result<Value> {
        Ok(match code {
            AGGREGATE => self.add_pending(PendingForm::Aggregate, operands.0.iter().copied()),
            WIDE_INTEGER | WIDE_BYTE if ty.is_int() => {
                let words: Vec<_> = operands.0.iter().map(|&word| decode_signed(word)).collect();
                self.pool.wide_bits(ty, &words)
            }
            FLOAT if ty.scalar() == Ty::X86_FP80 => {
                let [high, low] = operands.read_array()?;
                self.pool.wide_bits(ty, &[high << 16 | low & 0xffff, high >> 48])
            }
            FLOAT if ty.is_float() => self.pool.wide_bits(ty, operands.read_slice(ty.bits().div_ceil(64).into())?),
            FLOAT => return Err(self.type_error("a floating-point type", ty)),
            INTEGER | BYTE | WIDE_INTEGER | WIDE_BYTE => return Err(self.type_error("an integer type", ty)),
            OLD_INLINE_ASSEMBLY | INLINE_ASSEMBLY => {
                let _function_type = operands.read_slice((code == INLINE_ASSEMBLY).into())?;
                let [flags, template_len] = operands.read_array()?;
                let template = operands.read_slice(template_len)?;
                let constraints = operands.read().and_then(|len| operands.read_slice(len))?;
                let text: Vec<_> = to_bytes(template).chain(to_bytes(constraints)).collect();
                let (template_len, has_side_effects) = (template_len as u32, flags & 1 == 1);
                self.pool.add(ty, Constant::InlineAsm(InlineAsm { text: &text, template_len, has_side_effects }))
            }
            BLOCK_ADDRESS => self.pool.add(ty, Constant::Unsupported("blockaddress")),
            OLD_SIGNED_POINTER | SIGNED_POINTER => self.pool.add(ty, Constant::Unsupported("ptrauth")),
            DSO_LOCAL_EQUIVALENT | NO_CFI => {
                let [_type, global] = operands.read_array()?;
                self.add_pending(PendingForm::Alias, [global])
            }
            OLD_GEP | OLD_INBOUNDS_GEP | OLD_RANGED_GEP | RANGED_GEP | GEP => self.decode_gep(code, operands)?,
            _ => self.decode_expression(code, operands.0, ty)?,
        })
    }

    /// Returns a placeholder for the next value, whose operands have the value ids `operand_ids`.
    fn add_pending(&mut self, form: PendingForm, operand_ids: impl IntoIterator<Item = u64>) -> Value {
        let ConstantBuffers { pending, operand_ids: all_ids, .. } = self.buffers;
        let start = all_ids.len();
        all_ids.extend(operand_ids);
        pending.push(PendingConstant { value_index: self.values.inner.len(), form, operands: start..all_ids.len() });
        Value::forward(pending.len() - 1)
    }

    fn decode_gep(&mut self, code: u64, mut operands: Operands) -> Result<Value> {
        let source = self.types.get(operands.read()?)?;
        let flags = match code {
            OLD_GEP => Flags::empty(),
            OLD_INBOUNDS_GEP => Flags::INBOUNDS,
            OLD_RANGED_GEP => operators::decode_gep_flags(operands.read()? & 1),
            _ => operators::decode_gep_flags(operands.read()?),
        };
        if code == RANGED_GEP {
            operands.read().and_then(|bit_width| operands.skip_range(bit_width))?;
        }
        let (pairs @ [_, ..], []) = operands.0.as_chunks() else { return Err(operand_count_error(code, operands.0)) };
        Ok(self.add_pending(PendingForm::Expr(Op::Gep { source }, flags), pairs.iter().map(|&[_type, value]| value)))
    }

    /// Decodes any other constant expression that a supported version of LLVM has.
    fn decode_expression(&mut self, code: u64, operands: &[u64], ty: Ty) -> Result<Value> {
        let no_flags = Flags::empty();
        let ((op, flags), ids): (_, &[u64]) = match (code, operands) {
            (UNARY, &[op, value, ref bits @ ..]) => {
                (operators::decode_unary(op, Operands(bits).read_or_zero())?, &[value])
            }
            (BINARY, &[op, lhs, rhs, ref bits @ ..]) => {
                let (op, flags) = operators::decode_binary(op, ty, Operands(bits).read_or_zero())?;
                ((Op::Binary(op), flags), &[lhs, rhs])
            }
            (CAST, &[op, _, value]) => ((Op::Cast(operators::decode_cast(op, 0)?.0), no_flags), &[value]),
            (COMPARE, &[_, lhs, rhs, predicate]) => (operators::decode_comparison(predicate, 0)?, &[lhs, rhs]),
            (SELECT, ids @ [_, _, _]) => ((Op::Select, no_flags), ids),
            (EXTRACT_ELEMENT, &[_, vector, _, index]) => ((Op::ExtractElement, no_flags), &[vector, index]),
            (INSERT_ELEMENT, &[vector, element, _, index]) => {
                ((Op::InsertElement, no_flags), &[vector, element, index])
            }
            (SHUFFLE, ids @ [_, _, _]) => ((Op::ShuffleVector, no_flags), ids),
            (RESIZING_SHUFFLE, [_, ids @ ..]) if ids.len() == 3 => ((Op::ShuffleVector, no_flags), ids),
            (..=WIDE_BYTE, _) => return Err(operand_count_error(code, operands)),
            _ => return Err(unknown_code_error("constant code", code)),
        };
        Ok(self.add_pending(PendingForm::Expr(op, flags), ids.iter().copied()))
    }

    /// Builds `self.values.inner[value_index]` if it is pending. The limit on `depth` also detects cycles.
    fn build_pending(&mut self, value_index: usize, depth: u64) -> Result<()> {
        let TypedValue { value, ty } = self.values.inner[value_index];
        let Some(pending_index) = value.as_forward() else { return Ok(()) };
        limits::CONSTANT_DEPTH.check(depth)?;
        let first_arg = self.buffers.args.len();
        for position in self.buffers.pending[pending_index].operands.clone() {
            let id = self.buffers.operand_ids[position];
            if self.values.get(id).is_some_and(|entry| entry.value.as_forward().is_some()) {
                self.build_pending(id as usize - self.values.outer.len(), depth + 1)?;
            }
            self.buffers.args.push(self.values.get_constant(id)?);
        }
        let args = &self.buffers.args[first_arg..];
        let value = match self.buffers.pending[pending_index].form {
            PendingForm::Alias => args[0],
            PendingForm::Aggregate => self.pool.add(ty, Constant::Aggregate(args)),
            PendingForm::Expr(op @ Op::ShuffleVector, flags) => {
                let args = expand_shuffle_mask(self.pool, args)?;
                fold::fold_expression(self.pool, op, flags, ty, &args)
            }
            PendingForm::Expr(op, flags) => fold::fold_expression(self.pool, op, flags, ty, args),
        };
        self.values.inner[value_index] = TypedValue { value, ty: self.pool.constant_type(value) };
        self.buffers.args.truncate(first_arg);
        Ok(())
    }
}

#[cold]
fn operand_count_error(code: u64, operands: &[u64]) -> Error {
    error!(Malformed, "constant record with code {code}: invalid operand count {}", operands.len())
}

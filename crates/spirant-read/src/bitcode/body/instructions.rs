//! Instruction records. The common ones are decoded from the bitstream; the others are buffered first, which keeps the
//! main loop small.

use super::{DECLARE_BLOCKS, Decoder, debug};
use crate::assemble::{TypedValue, infer_result_type};
use crate::bitcode::operands::{
    OperandReader, Operands, decode_align, decode_enum, decode_signed, get_entry, unknown_code_error,
};
use crate::bitcode::operators::{self, decode_fast_math_flags};
use crate::bitcode::stream::RecordVisitor;
use crate::unsupported;
use spirant_ir::{Align, Atomic, Flags, Op, Ordering, Result, RmwOp, SyncScope, Ty, Value, bail, error};

const BINARY: u64 = 2;
const CAST: u64 = 3;
const EXTRACT_ELEMENT: u64 = 6;
const INSERT_ELEMENT: u64 = 7;
const SHUFFLE: u64 = 8;
const RET: u64 = 10;
const BR: u64 = 11;
const SWITCH: u64 = 12;
const UNREACHABLE: u64 = 15;
const PHI: u64 = 16;
const ALLOCA: u64 = 19;
const LOAD: u64 = 20;
const VA_ARG: u64 = 23;
const EXTRACT_VALUE: u64 = 26;
const INSERT_VALUE: u64 = 27;
const COMPARE: u64 = 28;
const SELECT: u64 = 29;
const CALL: u64 = 34;
const FENCE: u64 = 36;
const OLD_ATOMIC_RMW: u64 = 38;
const RESUME: u64 = 39;
const ATOMIC_LOAD: u64 = 41;
const GEP: u64 = 43;
const STORE: u64 = 44;
const ATOMIC_STORE: u64 = 45;
const CMPXCHG: u64 = 46;
const OPERAND_BUNDLE: u64 = 55;
const UNARY: u64 = 56;
const FREEZE: u64 = 58;
const ATOMIC_RMW: u64 = 59;
const BLOCK_ADDRESS_USERS: u64 = 60;

const INVOKE: u64 = 13;
const INDIRECT_BRANCH: u64 = 31;
const LANDING_PAD: u64 = 47;
const CLEANUP_RETURN: u64 = 48;
const CATCH_SWITCH: u64 = 52;
const CALL_BRANCH: u64 = 57;

impl RecordVisitor for Decoder<'_, '_, '_, '_> {
    #[inline(always)]
    fn visit_record(&mut self, code: u64, operands: &mut impl OperandReader) -> Result<()> {
        let result = match code {
            LOAD => self.decode_load(operands, false)?,
            STORE => return self.decode_store(operands, false).map(drop),
            CALL => return self.decode_call(operands),
            BINARY => {
                let (lhs, rhs) = self.read_value_pair(operands)?;
                let (op, flags) = operators::decode_binary(operands.read()?, lhs.ty, operands.read_or_zero())?;
                self.assembler.append(Op::Binary(op), lhs.ty, flags, &[lhs.value, rhs])?
            }
            COMPARE => {
                let (lhs, rhs) = self.read_value_pair(operands)?;
                let (op, flags) = operators::decode_comparison(operands.read()?, operands.read_or_zero())?;
                self.assembler.append(op, lhs.ty.with_scalar(Ty::I1), flags, &[lhs.value, rhs])?
            }
            CAST => {
                let (source, ty) = (self.read_typed_value(operands)?, self.read_type(operands)?);
                let (op, flags) = operators::decode_cast(operands.read()?, operands.read_or_zero())?;
                let result = self.assembler.append_cast(op, flags, source, ty)?;
                self.define_optional_result(result);
                return Ok(());
            }
            SELECT => {
                let (if_true, if_false) = self.read_value_pair(operands)?;
                let args = [self.read_typed_value(operands)?.value, if_true.value, if_false];
                self.assembler.append(Op::Select, if_true.ty, decode_fast_math_flags(operands.read_or_zero()), &args)?
            }
            EXTRACT_ELEMENT => {
                let vector = self.read_typed_value(operands)?;
                let args = [vector.value, self.read_typed_value(operands)?.value];
                let ty = infer_result_type(self.assembler.pool, Op::ExtractElement, &args, |_| vector.ty)?;
                self.assembler.append(Op::ExtractElement, ty, Flags::empty(), &args)?
            }
            INSERT_ELEMENT => {
                let vector = self.read_typed_value(operands)?;
                let element = self.read_value(operands, vector.ty.scalar())?;
                let args = [vector.value, element, self.read_typed_value(operands)?.value];
                self.assembler.append(Op::InsertElement, vector.ty, Flags::empty(), &args)?
            }
            SHUFFLE => {
                let ((first, second), mask) = (self.read_value_pair(operands)?, self.read_typed_value(operands)?);
                self.assembler.append_shuffle(first, second, mask)?
            }
            GEP => self.decode_gep(operands)?,
            ALLOCA => self.decode_alloca(operands)?,
            RET => return self.decode_return(operands).map(drop),
            BR => return self.decode_branch(operands).map(drop),
            debug::SAME_LOCATION | debug::LOCATION | debug::VALUE..=debug::DECLARE_VALUE if !self.options.debug => {
                return Ok(());
            }
            debug::LOCATION => return self.decode_location(operands.read_array()?),
            debug::LABEL => return Ok(()),
            debug::VALUE..=debug::DECLARE_VALUE => return self.decode_debug_record(code, operands.read_array()?),
            debug::SAME_LOCATION => {
                self.repeat_location();
                return Ok(());
            }
            _ => {
                self.assembler.pool.budget.check(|| operands.min_remaining().saturating_mul(size_of::<u64>()))?;
                operands.collect_rest(&mut self.buffers.record);
                return self.decode_buffered_record(code);
            }
        };
        self.define_result(result);
        Ok(())
    }
}

impl Decoder<'_, '_, '_, '_> {
    /// Decodes the record whose operands are in the buffer.
    #[inline(never)]
    fn decode_buffered_record(&mut self, code: u64) -> Result<()> {
        let buffer = std::mem::take(&mut self.buffers.record);
        let result = self.decode_uncommon_record(code, &mut Operands(&buffer));
        self.buffers.record = buffer;
        result
    }

    #[inline(always)]
    fn decode_uncommon_record(&mut self, code: u64, operands: &mut Operands) -> Result<()> {
        let result = match code {
            DECLARE_BLOCKS => return self.declare_blocks(operands.read()?),
            OPERAND_BUNDLE => return operands.read().map(|tag| self.buffers.bundle_tags.push(tag)),
            BLOCK_ADDRESS_USERS => return Ok(()),
            PHI => self.decode_phi(operands)?,
            UNARY => {
                let TypedValue { value, ty } = self.read_typed_value(operands)?;
                let (op, flags) = operators::decode_unary(operands.read()?, operands.read_or_zero())?;
                self.assembler.append(op, ty, flags, &[value])?
            }
            FREEZE => {
                let TypedValue { value, ty } = self.read_typed_value(operands)?;
                self.assembler.append(Op::Freeze, ty, Flags::empty(), &[value])?
            }
            EXTRACT_VALUE => self.decode_member_access(Op::ExtractValue, 1, operands)?,
            INSERT_VALUE => self.decode_member_access(Op::InsertValue, 2, operands)?,
            ATOMIC_LOAD => self.decode_load(operands, true)?,
            ATOMIC_STORE => self.decode_store(operands, true)?,
            ATOMIC_RMW | OLD_ATOMIC_RMW => self.decode_atomic_rmw(code, operands)?,
            CMPXCHG => self.decode_cmpxchg(operands)?,
            FENCE => self.assembler.append(Op::Fence(self.read_atomic(operands)?), Ty::VOID, Flags::empty(), &[])?,
            VA_ARG => {
                let list_type = self.read_type(operands)?;
                let (list, ty) = (self.read_value(operands, list_type)?, self.read_type(operands)?);
                self.assembler.append(Op::VaArg, ty, Flags::empty(), &[list])?
            }
            SWITCH => self.decode_switch(operands)?,
            INVOKE => return self.decode_invoke(operands),
            LANDING_PAD => self.assembler.append_landing_pad(self.read_type(operands)?)?,
            // Nothing unwinds, so `resume` cannot execute.
            UNREACHABLE | RESUME => self.assembler.append(Op::Unreachable, Ty::VOID, Flags::empty(), &[])?,
            CLEANUP_RETURN..=CATCH_SWITCH => bail!(Unsupported, "{}", unsupported::FUNCLETS),
            INDIRECT_BRANCH => bail!(Unsupported, "{}", unsupported::INDIRECT_BRANCH),
            CALL_BRANCH => bail!(Unsupported, "{}", unsupported::CALL_BRANCH),
            _ => return Err(unknown_code_error("instruction code", code)),
        };
        self.define_result(result);
        Ok(())
    }

    /// Gives `result` the next value id, unless it is void.
    #[inline(always)]
    pub(super) fn define_result(&mut self, result: TypedValue) {
        if result.ty != Ty::VOID {
            self.values.inner.push(result);
        }
    }

    /// Reads two operands of the same type.
    #[inline(always)]
    fn read_value_pair(&mut self, operands: &mut impl OperandReader) -> Result<(TypedValue, Value)> {
        let first = self.read_typed_value(operands)?;
        Ok((first, self.read_value(operands, first.ty)?))
    }

    fn decode_member_access(&mut self, op: Op, value_count: usize, operands: &mut Operands) -> Result<TypedValue> {
        self.buffers.args.clear();
        for _ in 0..value_count {
            let value = self.read_typed_value(operands)?.value;
            self.buffers.args.push(value);
        }
        if operands.0.is_empty() || operands.0.iter().any(|&index| index > Value::MAX_INDEX as u64) {
            bail!(Invalid, "member indices: expected one or more, each at most {}", Value::MAX_INDEX);
        }
        self.buffers.args.extend(operands.0.iter().map(|&index| Value::literal(index as u32)));
        self.assembler.append_inferred(op, Flags::empty(), &self.buffers.args)
    }

    #[inline(always)]
    fn decode_gep(&mut self, operands: &mut impl OperandReader) -> Result<TypedValue> {
        let (flags, source) = (operators::decode_gep_flags(operands.read()?), self.read_type(operands)?);
        self.buffers.args.clear();
        loop {
            let value = self.read_typed_value(operands)?.value;
            self.buffers.args.push(value);
            if operands.is_at_end() {
                return self.append_buffered_gep(source, flags);
            }
        }
    }

    #[inline(never)]
    fn append_buffered_gep(&mut self, source: Ty, flags: Flags) -> Result<TypedValue> {
        self.assembler.append_inferred(Op::Gep { source }, flags, &self.buffers.args)
    }

    fn decode_phi(&mut self, operands: &mut Operands) -> Result<TypedValue> {
        let ty = self.read_type(operands)?;
        let (pairs, flags) = operands.0.as_chunks();
        let args = self.arena.alloc_slice_fill_copy(2 * pairs.len(), Value::POISON_LANE);
        for (pair, &[distance, block]) in args.as_chunks_mut().0.iter_mut().zip(pairs) {
            *pair = [self.get_value(self.values.to_absolute(decode_signed(distance)), ty)?, self.get_block(block)?];
        }
        self.assembler.append_allocated(Op::Phi, ty, decode_fast_math_flags(Operands(flags).read_or_zero()), args)
    }

    #[inline(always)]
    fn decode_alloca(&mut self, operands: &mut impl OperandReader) -> Result<TypedValue> {
        let (allocated, count_type) = (self.read_type(operands)?, self.read_type(operands)?);
        let (count, packed) = (self.get_value(operands.read()?, count_type)?, operands.read()?);
        let pool = &self.index.module.pool;
        // Three flag bits separate the low five bits of the alignment from its high three.
        let align =
            decode_align(packed & 0x1f | packed >> 3 & 0xe0)?.unwrap_or_else(|| pool.preferred_align(allocated));
        let ty = Ty::checked_ptr(operands.try_read().unwrap_or_else(|| pool.layout().alloca_space.into()))?;
        self.assembler.append(Op::Alloca { allocated, align }, ty, Flags::empty(), &[count])
    }

    #[inline(always)]
    fn decode_load(&mut self, operands: &mut impl OperandReader, is_atomic: bool) -> Result<TypedValue> {
        let (pointer, ty) = (self.read_typed_value(operands)?.value, self.read_type(operands)?);
        let (align, flags, atomic) = self.read_access(ty, is_atomic, operands)?;
        self.assembler.append(Op::Load { align, atomic }, ty, flags, &[pointer])
    }

    #[inline(always)]
    fn decode_store(&mut self, operands: &mut impl OperandReader, is_atomic: bool) -> Result<TypedValue> {
        let (pointer, stored) = (self.read_typed_value(operands)?.value, self.read_typed_value(operands)?);
        let (align, flags, atomic) = self.read_access(stored.ty, is_atomic, operands)?;
        self.assembler.append(Op::Store { align, atomic }, Ty::VOID, flags, &[stored.value, pointer])
    }

    /// Reads the alignment, volatility and atomic ordering of a load or store of `ty`.
    #[inline(always)]
    fn read_access(
        &mut self,
        ty: Ty,
        is_atomic: bool,
        operands: &mut impl OperandReader,
    ) -> Result<(Align, Flags, Option<Atomic>)> {
        let align = decode_align(operands.read()?)?.unwrap_or_else(|| self.assembler.pool.abi_align(ty));
        let flags = decode_flag(operands.read()?, Flags::VOLATILE);
        Ok((align, flags, if is_atomic { Some(self.read_atomic(operands)?) } else { None }))
    }

    fn read_atomic(&self, operands: &mut impl OperandReader) -> Result<Atomic> {
        let (ordering, scope) = (read_ordering(operands)?, operands.read()?);
        let scopes = match &self.index.sync_scopes[..] {
            [] => &[SyncScope::SingleThread, SyncScope::System],
            scopes => scopes,
        };
        let scope = *get_entry(scopes, scope).ok_or_else(|| error!(Malformed, "sync scope {scope} is not defined"))?;
        Ok(Atomic { ordering, scope })
    }

    /// Reads the alignment that ends an `atomicrmw` or `cmpxchg` of `ty`. The default is the size of `ty`.
    fn read_atomic_align(&mut self, ty: Ty, operands: &mut Operands) -> Result<Align> {
        Ok(decode_align(operands.read_or_zero())?.unwrap_or_else(|| Align::natural(self.assembler.pool.store_size(ty))))
    }

    fn decode_atomic_rmw(&mut self, code: u64, operands: &mut Operands) -> Result<TypedValue> {
        const ELEMENTWISE: u64 = 1 << 5;
        let pointer = self.read_typed_value(operands)?.value;
        let value = match code {
            ATOMIC_RMW => self.read_typed_value(operands)?.value,
            _ => self.read_value(operands, Ty::I32)?,
        };
        let (ty, op_code) = (self.assembler.type_of(value), operands.read()?);
        let op = decode_enum(RmwOp::ALL, op_code & !ELEMENTWISE, "atomicrmw operation")?;
        let flags =
            decode_flag(op_code & ELEMENTWISE, Flags::ELEMENTWISE) | decode_flag(operands.read()?, Flags::VOLATILE);
        let (atomic, align) = (self.read_atomic(operands)?, self.read_atomic_align(ty, operands)?);
        self.assembler.append(Op::AtomicRmw { op, align, atomic }, ty, flags, &[pointer, value])
    }

    fn decode_cmpxchg(&mut self, operands: &mut Operands) -> Result<TypedValue> {
        let (pointer, (expected, new)) = (self.read_typed_value(operands)?.value, self.read_value_pair(operands)?);
        let (is_volatile, atomic, failure) = (operands.read()?, self.read_atomic(operands)?, read_ordering(operands)?);
        let flags = decode_flag(is_volatile, Flags::VOLATILE) | decode_flag(operands.read()?, Flags::WEAK);
        let align = self.read_atomic_align(expected.ty, operands)?;
        self.assembler.append_inferred(Op::CmpXchg { align, atomic, failure }, flags, &[pointer, expected.value, new])
    }

    #[inline(always)]
    fn decode_branch(&mut self, operands: &mut impl OperandReader) -> Result<TypedValue> {
        let target = self.get_block(operands.read()?)?;
        let Some(else_index) = operands.try_read() else {
            return self.assembler.append(Op::Br, Ty::VOID, Flags::empty(), &[target]);
        };
        let args = [self.read_value(operands, Ty::I1)?, target, self.get_block(else_index)?];
        self.assembler.append(Op::CondBr, Ty::VOID, Flags::empty(), &args)
    }

    #[inline(always)]
    fn decode_return(&mut self, operands: &mut impl OperandReader) -> Result<TypedValue> {
        let returned = if operands.is_at_end() { None } else { Some(self.read_typed_value(operands)?.value) };
        self.assembler.append(Op::Ret, Ty::VOID, Flags::empty(), returned.as_slice())
    }

    fn decode_switch(&mut self, operands: &mut Operands) -> Result<TypedValue> {
        let ty = self.read_type(operands)?;
        let head = [self.read_value(operands, ty)?, self.get_block(operands.read()?)?];
        self.buffers.args.clear();
        self.buffers.args.extend(head);
        while !operands.is_at_end() {
            let [constant, block] = operands.read_array()?;
            let case = [self.values.get_constant(constant)?, self.get_block(block)?];
            self.buffers.args.extend(case);
        }
        self.assembler.append(Op::Switch, Ty::VOID, Flags::empty(), &self.buffers.args)
    }
}

#[inline]
fn decode_flag(operand: u64, flag: Flags) -> Flags {
    if operand == 0 { Flags::empty() } else { flag }
}

fn read_ordering(operands: &mut impl OperandReader) -> Result<Ordering> {
    let code = operands.read()?;
    get_entry(Ordering::ALL, code.wrapping_sub(1)).copied().ok_or_else(|| unknown_code_error("memory ordering", code))
}

//! Arithmetic, comparisons and conversions.

use crate::select::function::FunctionSelector;
use crate::select::opcodes::{FLOAT_COMPARISONS, INT_COMPARISONS, get_binary_opcode};
use crate::select::types::scalars::encode_unit;
use spirant_emit::spirv::{Decoration, FPFastMathMode, Op, OpenclStd100Op, StorageClass};
use spirant_emit::{Extension, Id};
use spirant_ir::{
    BinOp, CastOp, Flags, FloatPredicate, Inst, IntPredicate, Result, Ty, Value, bail, print, strip_pointer_casts,
};

const FAST_MATH: [(Flags, FPFastMathMode); 5] = [
    (Flags::NNAN, FPFastMathMode::NOT_NAN),
    (Flags::NINF, FPFastMathMode::NOT_INF),
    (Flags::NSZ, FPFastMathMode::NSZ),
    (Flags::ARCP, FPFastMathMode::ALLOW_RECIP),
    (Flags::FAST, FPFastMathMode::FAST),
];

impl<'s, 'm> FunctionSelector<'s, 'm> {
    pub fn select_binary(&mut self, inst: &Inst, op: BinOp) -> Result<Id> {
        let (lhs, rhs) = (self.get_value_id(inst.args[0])?, self.get_value_id(inst.args[1])?);
        let opcode = match op {
            BinOp::And if inst.ty.is_bool() => Op::LogicalAnd,
            BinOp::Or if inst.ty.is_bool() => Op::LogicalOr,
            BinOp::Xor if inst.ty.is_bool() => Op::LogicalNotEqual,
            _ if self.is_vulkan() => return self.select_shader_binary(inst, op, lhs, rhs),
            _ => get_binary_opcode(op),
        };
        if matches!(op, BinOp::FAdd | BinOp::FSub | BinOp::FMul) {
            self.properties.forbids_contraction |= !inst.flags.contains(Flags::CONTRACT);
        }
        if op == BinOp::FRem && self.session.target.workarounds.frem_as_fmod {
            return self.emit_opencl_op(OpenclStd100Op::fmod, inst.ty, &[lhs, rhs]);
        }
        let result = self.emit_value(opcode, inst.ty, &[lhs, rhs])?;
        if !inst.flags.is_empty() {
            self.decorate_flags(result, op, inst.flags);
        }
        Ok(result)
    }

    fn decorate_flags(&mut self, result: Id, op: BinOp, flags: Flags) {
        if op.is_float() {
            let mode = FAST_MATH.iter().filter(|row| flags.contains(row.0)).fold(0, |mode, row| mode | row.1.bits());
            if mode != 0 {
                self.decorate(result, Decoration::FPFastMathMode, &[mode]);
            }
        } else if matches!(op, BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Shl)
            && self.allowed().has(Extension::SPV_KHR_no_integer_wrap_decoration)
        {
            for (flag, decoration) in [(Flags::NSW, Decoration::NoSignedWrap), (Flags::NUW, Decoration::NoUnsignedWrap)]
            {
                if flags.contains(flag) {
                    self.decorate(result, decoration, &[]);
                }
            }
        }
    }

    /// Returns `value` modulo `bound`.
    pub fn wrap_index(&mut self, value: Value, bound: u32) -> Result<Id> {
        let (ty, id) = (self.type_of(value), self.get_value_id(value)?);
        let bound = u64::from(bound);
        if self.pool.as_uniform_bits(value).is_some_and(|number| number < bound) || ty.bits() <= bound.ilog2() {
            return Ok(id);
        }
        let (op, operand) = if bound.is_power_of_two() { (Op::BitwiseAnd, bound - 1) } else { (Op::UMod, bound) };
        let operand = self.get_number(ty, operand)?;
        self.emit_value(op, ty, &[id, operand])
    }

    pub fn select_negation(&mut self, inst: &Inst) -> Result<Id> {
        let value = self.get_value_id(inst.args[0])?;
        if self.needs_integer_sign_operation(inst) {
            return self.emit_integer_sign_operation(inst, value);
        }
        self.emit_value(Op::FNegate, inst.ty, &[value])
    }

    pub fn select_int_comparison(&mut self, inst: &Inst, predicate: IntPredicate) -> Result<Id> {
        let ty = self.type_of(inst.args[0]);
        let operands = if self.is_typed_pointer(ty) {
            // `OpPtrEqual` requires SPIR-V 1.4.
            [
                self.emit_pointer_to_int(inst.args[0], self.size_type())?,
                self.emit_pointer_to_int(inst.args[1], self.size_type())?,
            ]
        } else if ty.is_compound() {
            bail!(Unsupported, "icmp: expected integer or pointer operands, found `{}`", print::ty(self.pool, ty));
        } else {
            [self.get_value_id(inst.args[0])?, self.get_value_id(inst.args[1])?]
        };
        if self.session.target.workarounds.split_field_comparisons && self.compares_signed_field(inst, predicate) {
            return self.emit_split_comparison(ty, predicate, operands);
        }
        let op = match predicate {
            IntPredicate::Eq if ty.is_bool() => Op::LogicalEqual,
            IntPredicate::Ne if ty.is_bool() => Op::LogicalNotEqual,
            _ => INT_COMPARISONS[predicate as usize],
        };
        self.emit_value(op, inst.ty, &operands)
    }

    /// Converts a pointer to an integer, in the storage class of its address space.
    fn emit_pointer_to_int(&mut self, value: Value, ty: Ty) -> Result<Id> {
        let mut pointer = self.get_pointer(value)?;
        if pointer.class != StorageClass::Input {
            pointer =
                self.emit_pointer_casts(pointer, self.get_storage_class(self.type_of(value))?, pointer.pointee)?;
        }
        self.emit_value(Op::ConvertPtrToU, ty, &[pointer.id])
    }

    pub fn select_float_comparison(&mut self, inst: &Inst, predicate: FloatPredicate) -> Result<Id> {
        let Some(&op) = FLOAT_COMPARISONS.get((predicate as usize).wrapping_sub(1)) else {
            return self.get_number(inst.ty, u64::from(predicate == FloatPredicate::True));
        };
        let operands = [self.get_value_id(inst.args[0])?, self.get_value_id(inst.args[1])?];
        if self.is_vulkan() && matches!(op, Op::Ordered | Op::Unordered) {
            // Only kernels have these two instructions.
            let is_nan = [
                self.emit_value(Op::IsNan, inst.ty, &operands[..1])?,
                self.emit_value(Op::IsNan, inst.ty, &operands[1..])?,
            ];
            let is_unordered = self.emit_value(Op::LogicalOr, inst.ty, &is_nan)?;
            return if op == Op::Unordered {
                Ok(is_unordered)
            } else {
                self.emit_value(Op::LogicalNot, inst.ty, &[is_unordered])
            };
        }
        self.emit_value(op, inst.ty, &operands)
    }

    pub fn select_cast(&mut self, index: usize, inst: &Inst, op: CastOp) -> Result<Id> {
        let (operand, ty) = (inst.args[0], inst.ty);
        let from = self.type_of(operand);
        let opcode = match op {
            CastOp::Bitcast if from == ty => return self.select_copy(operand),
            _ if from.is_compound() || ty.is_compound() => {
                let (from, ty) = (print::ty(self.pool, from), print::ty(self.pool, ty));
                bail!(Unsupported, "SPIR-V has no cast from `{from}` to `{ty}`")
            }
            _ if from.is_bool() => return self.select_bool_conversion(operand, op, ty),
            CastOp::Trunc if ty.is_bool() => return self.select_truncation_to_bool(operand),
            CastOp::AddrSpaceCast | CastOp::PtrToInt | CastOp::IntToPtr if self.is_vulkan() => {
                if self.pool.layout().bits(from) == self.pool.layout().bits(ty) {
                    return self.get_value_id(operand);
                }
                Op::UConvert
            }
            CastOp::AddrSpaceCast => return self.select_address_space_cast(operand, ty),
            CastOp::PtrToInt => return self.emit_pointer_to_int(operand, ty),
            CastOp::IntToPtr => {
                let (class, pointee) = (self.get_storage_class(ty)?, self.get_pointee_hint(index).unwrap_or(Ty::I8));
                let (ty, bits) = (self.get_pointer_type(class, pointee)?, self.get_value_id(operand)?);
                let id = self.out.value(Op::ConvertUToPtr, ty, &[bits]);
                return Ok(self.set_result_pointer_parts(id, class, pointee));
            }
            CastOp::Trunc | CastOp::ZExt => Op::UConvert,
            CastOp::SExt => Op::SConvert,
            CastOp::FpToUi => Op::ConvertFToU,
            CastOp::FpToSi => Op::ConvertFToS,
            CastOp::UiToFp => Op::ConvertUToF,
            CastOp::SiToFp => Op::ConvertSToF,
            CastOp::FpTrunc | CastOp::FpExt => Op::FConvert,
            CastOp::Bitcast => Op::Bitcast,
        };
        let value = self.get_value_id(operand)?;
        if self.is_vulkan() && op != CastOp::Bitcast && (from.is_float() || ty.is_float()) {
            return self.select_shader_conversion(inst, opcode, value);
        }
        self.emit_value(opcode, ty, &[value])
    }

    fn select_address_space_cast(&mut self, operand: Value, ty: Ty) -> Result<Id> {
        let class = self.get_storage_class(ty)?;
        let source = strip_pointer_casts(self.pool, self.body.insts, operand);
        if let Some(global) = self.pool.as_global(source)
            && let Some(pointer) =
                self.resolve_global(global).and_then(|address| self.get_integer_address(address, class))?
        {
            return Ok(self.set_result_pointer(pointer));
        }
        let mut pointer = self.get_pointer(operand)?;
        // These have no generic form, but remain readable without a cast.
        if !matches!(pointer.class, StorageClass::UniformConstant | StorageClass::Input) {
            pointer = self.emit_pointer_casts(pointer, class, pointer.pointee)?;
        }
        Ok(self.set_result_pointer(pointer))
    }

    fn select_bool_conversion(&mut self, operand: Value, op: CastOp, ty: Ty) -> Result<Id> {
        let number = if matches!(op, CastOp::SExt | CastOp::SiToFp) { -1.0 } else { 1.0 };
        let (condition, bits) = (self.get_value_id(operand)?, encode_unit(ty, number));
        if op == CastOp::SiToFp
            && self.session.target.workarounds.guard_signed_zeros
            && let Some(result) = self.emit_unit_selection(condition, ty, [Some(bits), Some(0)])?
        {
            return Ok(result);
        }
        let operands = [condition, self.get_number(ty, bits)?, self.get_number(ty, 0)?];
        self.emit_value(Op::Select, ty, &operands)
    }

    fn select_truncation_to_bool(&mut self, operand: Value) -> Result<Id> {
        let ty = self.type_of(operand);
        let (value, one) = (self.get_value_id(operand)?, self.get_number(ty, 1)?);
        let bit = self.emit_value(Op::BitwiseAnd, ty, &[value, one])?;
        self.emit_value(Op::IEqual, ty.with_scalar(Ty::I1), &[bit, one])
    }
}

//! The core arithmetic instructions that builtins produce, as IR. Some need the `Kernel` capability, and the others
//! may have vectors that are too long for Vulkan.

use super::super::Expander;
use super::super::rounding::RoundingMode;
use spirant_grammar::spirv::Op as CoreOp;
use spirant_ir::{BinOp, CastOp, FloatPredicate, Inst, IntPredicate, Intrinsic, Op, Result, SpirvOp, Ty, Value, error};

/// The IR equivalent of a core instruction.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    Plain(Op),
    Intrinsic(Intrinsic),
    /// `llvm.is.fpclass` with this mask.
    ClassTest(i64),
    SignTest,
    Not,
    Conversion,
    /// Between `float` and the bits of a `bfloat`.
    BFloatConversion,
    /// A vector from its lanes.
    Composition,
}

/// `ty` is the type of the result.
pub(super) fn find_operation(opcode: u16, ty: Ty) -> Option<Operation> {
    use {CoreOp::*, FloatPredicate as F, IntPredicate as I};
    macro_rules! table {
        ($op:ident, $($wrap:path { $($($name:ident)|+ = $value:expr),* })* ; $($rest:tt)*) => {
            match $op { $($($($name)|+ => Operation::Plain($wrap($value)),)*)* $($rest)* }
        };
    }
    let op = CoreOp::from_u32(opcode.into())?;
    Some(table! { op,
            Op::FCmp {
                Ordered = F::Ord, Unordered = F::Uno, FOrdEqual = F::Oeq, FUnordEqual = F::Ueq, FOrdNotEqual = F::One,
                FUnordNotEqual = F::Une, FOrdLessThan = F::Olt, FUnordLessThan = F::Ult, FOrdGreaterThan = F::Ogt,
                FUnordGreaterThan = F::Ugt, FOrdLessThanEqual = F::Ole, FUnordLessThanEqual = F::Ule,
                FOrdGreaterThanEqual = F::Oge, FUnordGreaterThanEqual = F::Uge
            }
            Op::ICmp {
                IEqual | LogicalEqual = I::Eq, INotEqual | LogicalNotEqual = I::Ne, UGreaterThan = I::Ugt,
                SGreaterThan = I::Sgt, UGreaterThanEqual = I::Uge, SGreaterThanEqual = I::Sge, ULessThan = I::Ult,
                SLessThan = I::Slt, ULessThanEqual = I::Ule, SLessThanEqual = I::Sle
            }
            Op::Binary {
                IAdd = BinOp::Add, ISub = BinOp::Sub, IMul = BinOp::Mul, UDiv = BinOp::UDiv, SDiv = BinOp::SDiv,
                UMod = BinOp::URem, SRem = BinOp::SRem, FAdd = BinOp::FAdd, FSub = BinOp::FSub, FMul = BinOp::FMul,
                FDiv = BinOp::FDiv, FRem = BinOp::FRem, BitwiseOr | LogicalOr = BinOp::Or,
                BitwiseAnd | LogicalAnd = BinOp::And, BitwiseXor = BinOp::Xor
            };
            Select => Operation::Plain(Op::Select),
            FNegate => Operation::Plain(Op::FNeg),
            Any => Operation::Intrinsic(Intrinsic::VectorReduceOr),
            All => Operation::Intrinsic(Intrinsic::VectorReduceAnd),
            BitReverse => Operation::Intrinsic(Intrinsic::BitReverse),
            BitCount => Operation::Intrinsic(Intrinsic::CtPop),
            IsNan => Operation::ClassTest(0x003),
            IsInf => Operation::ClassTest(0x204),
            IsFinite => Operation::ClassTest(0x1f8),
            IsNormal => Operation::ClassTest(0x108),
            SignBitSet => Operation::SignTest,
            Not | LogicalNot => Operation::Not,
            ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert | SatConvertSToU
            | SatConvertUToS => Operation::Conversion,
            CompositeConstruct if ty.is_vector() => Operation::Composition,
    ConvertFToBF16INTEL | ConvertBF16ToFINTEL => Operation::BFloatConversion,
            _ => return None,
        })
}

impl Expander<'_, '_, '_, '_> {
    pub(super) fn expand_core_instruction(&mut self, op: SpirvOp, inst: &Inst) -> Result<Value> {
        let (opcode, is_saturated, rounding) = match op {
            SpirvOp::Conversion { opcode, saturated, rounding } => (opcode.into(), saturated, rounding),
            SpirvOp::Core(opcode) | SpirvOp::OpenCl(opcode) => (opcode, false, None),
        };
        let (Some(operation), Some(core_op)) = (find_operation(opcode, inst.ty), CoreOp::from_u32(opcode.into()))
        else {
            return Err(error!(Unsupported, "{op} is not implemented for Vulkan"));
        };
        let (ty, x) = (inst.ty, inst.args[0]);
        if ty.is_compound() || self.type_of(x).is_compound() {
            return self.reject_function(&op.to_string(), ty);
        }
        Ok(match operation {
            Operation::Plain(op) => self.inst(op, ty, inst.args),
            Operation::Intrinsic(Intrinsic::CtPop) => {
                let count = self.build_intrinsic(Intrinsic::CtPop, &[x])?;
                self.resize(count, ty, false)
            }
            Operation::Intrinsic(id) => self.build_typed_intrinsic(id, ty, inst.args)?,
            Operation::ClassTest(mask) => self.build_class_test(x, mask)?,
            Operation::SignTest => {
                let bits = self.bitcast_to_int(x);
                self.build_is_negative(bits)
            }
            Operation::BFloatConversion => {
                let (first, second) =
                    if ty.is_float() { (CastOp::Bitcast, CastOp::FpExt) } else { (CastOp::FpTrunc, CastOp::Bitcast) };
                let short = self.cast(first, x, ty.with_scalar(Ty::BFLOAT));
                self.cast(second, short, ty)
            }
            Operation::Composition => self.compose(ty, inst.args),
            Operation::Not => self.not(x),
            Operation::Conversion => self.expand_conversion(core_op, x, ty, is_saturated, rounding.map(Into::into))?,
        })
    }

    pub(super) fn expand_conversion(
        &mut self,
        op: CoreOp,
        x: Value,
        to: Ty,
        is_saturated: bool,
        rounding: Option<RoundingMode>,
    ) -> Result<Value> {
        use CoreOp::*;
        let from_signed = matches!(op, ConvertSToF | SConvert | SatConvertSToU);
        let to_signed = matches!(op, ConvertFToS | SConvert | SatConvertUToS);
        let mode = rounding.unwrap_or(RoundingMode::NearestEven);
        Ok(match op {
            ConvertFToU | ConvertFToS => {
                let whole = self.round_to_integral(x, rounding.unwrap_or(RoundingMode::TowardZero))?;
                match is_saturated {
                    true => self.convert_saturating(whole, to, to_signed),
                    false => self.cast(if to_signed { CastOp::FpToSi } else { CastOp::FpToUi }, whole, to),
                }
            }
            ConvertSToF | ConvertUToF => self.convert_with_rounding(x, to, from_signed, mode)?,
            FConvert if self.type_of(x).bits() < to.bits() => self.cast(CastOp::FpExt, x, to),
            FConvert => self.truncate_in_mode(x, to, mode)?,
            UConvert | SConvert if !is_saturated => self.resize(x, to, from_signed),
            _ => self.resize_saturating(x, from_signed, to, to_signed)?,
        })
    }

    pub(super) fn resize_saturating(
        &mut self,
        mut x: Value,
        from_signed: bool,
        to: Ty,
        to_signed: bool,
    ) -> Result<Value> {
        let from = self.type_of(x);
        let value_bits = to.bits() - u32::from(to_signed);
        if value_bits < from.bits() - u32::from(from_signed) {
            let max = self.get_low_bits_mask(from, value_bits);
            x = self.build_intrinsic(if from_signed { Intrinsic::SMin } else { Intrinsic::UMin }, &[x, max])?;
        }
        if from_signed && (!to_signed || to.bits() < from.bits()) {
            let max = self.get_low_bits_mask(from, value_bits.min(from.bits() - 1));
            let min = if to_signed { self.not(max) } else { self.zero(from) };
            x = self.build_intrinsic(Intrinsic::SMax, &[x, min])?;
        }
        Ok(self.resize(x, to, from_signed))
    }
}

//! Arithmetic that Vulkan lacks, or computes less precisely than the IR requires.
//!
//! An operation with the `afn` flag is left to the hardware. Short expansions are built as IR, and the others are calls
//! of the device math library.

mod core_instructions;
mod geometric;
mod library;
mod opencl_std;

use super::direct::{is_native_float, is_native_int};
use super::float::FloatFormat;
use super::{Call, Expander};
use crate::PassContext;
use spirant_ir::{BinOp, CastOp, Flags, FloatPredicate, Inst, Intrinsic, Op, Result, SpirvOp, Ty, TyKind, Value, bail};
use std::f64::consts::{LOG2_10, LOG10_2};

fn fuses_multiply_add(context: &PassContext) -> bool {
    context.target.legality.fma || context.target.legality.fused_multiply_add
}

/// Returns whether `call` is legal, if that differs from OpenCL.
pub(super) fn get_legality(call: &Call, context: &PassContext) -> Option<bool> {
    use Intrinsic::*;
    let (ty, is_approximate) = (call.ty, call.flags.contains(Flags::AFN));
    Some(match call.id {
        CtPop | Ctlz | Cttz | BitReverse => ty.scalar() == Ty::I32,
        Fma => is_native_float(ty) && (is_approximate || fuses_multiply_add(context)),
        Sqrt | Rsqrt => is_native_float(ty) && is_approximate,
        Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Exp | Exp2 | Log | Log2 => {
            matches!(ty.kind(), TyKind::Half | TyKind::Float) && is_approximate
        }
        SAddSat | UAddSat | SSubSat | USubSat | CopySign | Round | Ldexp | Powi | Pow | SinPi | CosPi | Exp10
        | Log10 | ArithmeticFence => false,
        _ => return None,
    })
}

/// Whether `inst`, which is not an intrinsic, must be expanded.
pub(crate) fn requires_rewrite(inst: &Inst) -> bool {
    match inst.op {
        Op::Binary(BinOp::FDiv) => is_native_float(inst.ty) && !inst.flags.intersects(Flags::AFN | Flags::ARCP),
        // `OpSRem` is undefined for a negative operand, unless the device enables `maintenance8`.
        Op::Binary(BinOp::SRem) => is_native_int(inst.ty),
        Op::Cast(CastOp::FpTrunc) => inst.ty.kind() == TyKind::Half && !inst.flags.contains(Flags::AFN),
        Op::Binary(BinOp::FRem) => is_native_float(inst.ty),
        Op::Spirv(SpirvOp::Core(opcode)) => core_instructions::find_operation(opcode, inst.ty).is_some(),
        Op::Spirv(_) => true,
        _ => false,
    }
}

impl Expander<'_, '_, '_, '_> {
    /// Expands an instruction for which [`requires_rewrite`] holds.
    pub(super) fn expand_vulkan_instruction(&mut self, inst: &Inst) -> Result<Option<Value>> {
        match inst.op {
            Op::Spirv(SpirvOp::OpenCl(number)) => self.expand_opencl_instruction(number, inst),
            Op::Spirv(op) => self.expand_core_instruction(op, inst).map(Some),
            Op::Binary(BinOp::SRem) => {
                let quotient = self.binary(BinOp::SDiv, inst.args[0], inst.args[1]);
                let product = self.mul(quotient, inst.args[1]);
                Ok(Some(self.sub(inst.args[0], product)))
            }
            Op::Cast(_) => self.truncate_float(inst.args[0], inst.ty).map(Some),
            Op::Binary(BinOp::FDiv) => self.expand_division(inst.args[0], inst.args[1]).map(Some),
            _ => self.call_library("fmod", inst.ty, inst.args).map(Some),
        }
    }

    /// Expands an illegal intrinsic whose general expansion assumes an `OpenCL.std` instruction.
    pub(super) fn expand_vulkan_intrinsic(&mut self, call: &Call) -> Result<Option<Value>> {
        use Intrinsic::*;
        if !is_native_float(call.ty) && !is_native_int(call.ty) {
            return Ok(None);
        }
        let is_approximate = call.flags.contains(Flags::AFN) && call.ty.kind() != TyKind::Double;
        Ok(Some(match call.id {
            Sqrt => self.expand_sqrt(call.args[0])?,
            Rsqrt => self.expand_rsqrt(call.args[0])?,
            Fma if call.ty.kind() == TyKind::Half => self.call_library("fma_half", call.ty, call.args)?,
            Ldexp => self.call_with_exponent("ldexp", call.args[0], call.args[1])?,
            // Saturation would change the parity of the exponent.
            Powi if self.type_of(call.args[1]).bits() > 32 => return Ok(None),
            Powi => self.call_with_exponent("pown", call.args[0], call.args[1])?,
            ArithmeticFence => crate::freeze::build_volatile_copy(self, call.args[0]),
            Round => self.round_half_away(call.args[0])?,
            Exp10 if is_approximate => {
                let power = self.multiply_by_constant(call.args[0], LOG2_10);
                self.build_approximation(Exp2, &[power])?
            }
            Log10 if is_approximate => {
                let logarithm = self.build_approximation(Log2, call.args)?;
                self.multiply_by_constant(logarithm, LOG10_2)
            }
            Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Exp | Exp2 | Log | Log2 | Fma | Pow
            | SinPi | CosPi | Exp10 | Log10 => self.call_library(call.id.name(), call.ty, call.args)?,
            _ => return Ok(None),
        }))
    }

    fn reject_function<T>(&self, name: &str, ty: Ty) -> Result<T> {
        bail!(Unsupported, "{name} on {} is not implemented for Vulkan", self.format_type(ty))
    }

    /// Builds an intrinsic with the precision of the hardware.
    fn build_approximation(&mut self, id: Intrinsic, args: &[Value]) -> Result<Value> {
        self.build_flagged_intrinsic(id, Flags::AFN, args)
    }

    fn build_flagged_intrinsic(&mut self, id: Intrinsic, flags: Flags, args: &[Value]) -> Result<Value> {
        let ty = self.type_of(args[0]);
        self.expand_intrinsic(&Call { id, ty, flags, args, aligns: [spirant_ir::Align::ONE; 2] })
    }

    fn multiply_by_constant(&mut self, x: Value, number: f64) -> Value {
        let factor = self.get_float_constant(self.type_of(x), number);
        self.binary(BinOp::FMul, x, factor)
    }

    fn divide_approximately(&mut self, dividend: Value, divisor: Value) -> Value {
        let ty = self.type_of(dividend);
        self.inst_with_flags(Op::Binary(BinOp::FDiv), ty, Flags::AFN, &[dividend, divisor])
    }

    /// Returns the float nearest to `number`, in every lane.
    fn get_float_constant(&mut self, ty: Ty, number: f64) -> Value {
        let bits = match ty.kind() {
            TyKind::Half => half::f16::from_f64(number).to_bits().into(),
            TyKind::Float => (number as f32).to_bits().into(),
            _ => number.to_bits(),
        };
        self.pool.bits(ty, bits)
    }

    /// `fptrunc`, with workarounds for conversions to `half`.
    fn truncate_float(&mut self, x: Value, to: Ty) -> Result<Value> {
        const MIN_NORMAL: f64 = half::f16::MIN_POSITIVE.to_f64_const();
        /// The smallest magnitude that rounds to infinity.
        const MIN_OVERFLOW: f64 = 65520.0;
        let from = self.type_of(x);
        if to.kind() != TyKind::Half || from == to || !is_native_float(from) {
            return Ok(self.cast(CastOp::FpTrunc, x, to));
        }
        if from.kind() == TyKind::Float {
            // NVIDIA's driver cancels the conversion against a later extension, unless arithmetic separates them.
            let (narrow, one) = (
                self.inst_with_flags(Op::Cast(CastOp::FpTrunc), to, Flags::AFN, &[x]),
                self.get_float_constant(to, 1.0),
            );
            return Ok(self.binary(BinOp::FMul, narrow, one));
        }
        // lavapipe converts a large `double` to a NaN. Rounding first makes the conversion exact.
        let format = FloatFormat::new(from);
        let [min_normal, min_overflow, infinity] =
            [MIN_NORMAL, MIN_OVERFLOW, f64::INFINITY].map(|number| self.get_float_constant(from, number));
        // The ULP of `shifter` equals that of the result.
        let magnitude = self.build_intrinsic(Intrinsic::FAbs, &[x])?;
        let normal = self.build_flagged_intrinsic(Intrinsic::MaxNum, Flags::NSZ, &[magnitude, min_normal])?;
        let bits = self.bitcast_to_int(normal);
        let exponent = self.binary_imm(BinOp::And, bits, format.infinity() as i64);
        let extra_bits = i64::from(format.fraction_bits - FloatFormat::new(to).fraction_bits);
        let shifter = self.binary_imm(BinOp::Add, exponent, extra_bits << format.fraction_bits);
        let shifter = self.cast(CastOp::Bitcast, shifter, from);
        let shifted = self.binary(BinOp::FAdd, magnitude, shifter);
        let (rounded, overflows) =
            (self.binary(BinOp::FSub, shifted, shifter), self.fcmp(FloatPredicate::Oge, magnitude, min_overflow));
        let rounded = self.select(overflows, infinity, rounded);
        let signed = self.build_intrinsic(Intrinsic::CopySign, &[rounded, x])?;
        Ok(self.inst_with_flags(Op::Cast(CastOp::FpTrunc), to, Flags::AFN, &[signed]))
    }

    /// `GLSL.std.450 Round` may round a tie in either direction.
    fn round_half_away(&mut self, x: Value) -> Result<Value> {
        let ty = self.type_of(x);
        let [half, one] = [0.5, 1.0].map(|number| self.get_float_constant(ty, number));
        let whole = self.build_intrinsic(Intrinsic::Trunc, &[x])?;
        let fraction = self.binary(BinOp::FSub, x, whole);
        let distance = self.build_intrinsic(Intrinsic::FAbs, &[fraction])?;
        let step = self.build_intrinsic(Intrinsic::CopySign, &[one, x])?;
        let (rounds_away, next) =
            (self.fcmp(FloatPredicate::Oge, distance, half), self.binary(BinOp::FAdd, whole, step));
        Ok(self.select(rounds_away, next, whole))
    }
}

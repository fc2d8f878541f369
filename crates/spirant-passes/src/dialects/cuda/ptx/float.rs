//! Floating-point instructions.

use super::{Emitter, Mnemonic, Source};
use spirant_grammar::spirv::OpenclStd100Op as OpenClOp;
use spirant_ir::{BinOp, CastOp, Flags, FloatPredicate, Intrinsic, Op, Result, RoundingMode, Ty, Value};

impl Emitter<'_, '_, '_, '_> {
    pub(super) fn build_float_instruction(
        &mut self,
        mnemonic: &mut Mnemonic,
        ty: Ty,
        sources: &[Source],
    ) -> Result<Value> {
        let mut args = match mnemonic.name {
            "fma" | "mad" => self.coerce_sources(sources, [ty; 3])?.to_vec(),
            "add" | "sub" | "mul" | "div" | "min" | "max" => self.coerce_sources(sources, [ty; 2])?.to_vec(),
            "rcp" => vec![self.make_float(ty, 1.0), self.coerce_sources(sources, [ty])?[0]],
            _ => self.coerce_sources(sources, [ty])?.to_vec(),
        };
        let is_flushed = mnemonic.take_modifier("ftz");
        // The result for a subnormal is within the absolute error of an approximation, or the device flushes it too.
        if mnemonic.take_any(&["approx", "full"]).is_some() {
            return self.build_approximate_instruction(mnemonic, ty, &args);
        }
        if is_flushed {
            args.iter_mut().for_each(|arg| *arg = self.flush_subnormal(*arg));
        }
        let propagates_nan = matches!(mnemonic.name, "min" | "max") && mnemonic.take_modifier("NaN");
        let result = match mnemonic.name {
            "abs" => self.build_intrinsic(Intrinsic::FAbs, &args),
            "neg" => self.inst(Op::FNeg, ty, &args),
            "min" if propagates_nan => self.build_intrinsic(Intrinsic::Minimum, &args),
            "max" if propagates_nan => self.build_intrinsic(Intrinsic::Maximum, &args),
            "min" => self.build_intrinsic(Intrinsic::MinNum, &args),
            "max" => self.build_intrinsic(Intrinsic::MaxNum, &args),
            _ => self.build_rounded_instruction(mnemonic, ty, &args)?,
        };
        let result = if is_flushed { self.flush_subnormal(result) } else { result };
        Ok(self.clamp_result(mnemonic, result))
    }

    fn build_rounded_instruction(&mut self, mnemonic: &mut Mnemonic, ty: Ty, args: &[Value]) -> Result<Value> {
        use Intrinsic::*;
        let (op, constrained) = match mnemonic.name {
            "add" => (Op::Binary(BinOp::FAdd), ConstrainedFAdd),
            "sub" => (Op::Binary(BinOp::FSub), ConstrainedFSub),
            "mul" => (Op::Binary(BinOp::FMul), ConstrainedFMul),
            "div" | "rcp" => (Op::Binary(BinOp::FDiv), ConstrainedFDiv),
            "sqrt" => (Op::intrinsic(Sqrt), ConstrainedSqrt),
            "fma" | "mad" => (Op::intrinsic(Fma), ConstrainedFma),
            _ => return Err(mnemonic.make_unsupported_error()),
        };
        Ok(match mnemonic.take_directed_rounding() {
            None => self.inst(op, ty, args),
            Some(mode) if constrained == ConstrainedFma && ty == Ty::FLOAT => self.build_directed_fma(args, mode),
            Some(mode) => self.build_constrained(constrained, ty, args, mode),
        })
    }

    /// The product of two `float`s is exact in `double`, and two roundings in one direction equal one.
    fn build_directed_fma(&mut self, args: &[Value], mode: RoundingMode) -> Value {
        let [a, b, addend] = [0, 1, 2].map(|index| self.cast(CastOp::FpExt, args[index], Ty::DOUBLE));
        let product = self.binary(BinOp::FMul, a, b);
        let sum = self.build_constrained(Intrinsic::ConstrainedFAdd, Ty::DOUBLE, &[product, addend], mode);
        self.build_constrained(Intrinsic::ConstrainedFpTrunc, Ty::FLOAT, &[sum], mode)
    }

    fn build_approximate_instruction(&mut self, mnemonic: &Mnemonic, ty: Ty, args: &[Value]) -> Result<Value> {
        use OpenClOp::*;
        let (division, root) = (Op::Binary(BinOp::FDiv), Op::intrinsic(Intrinsic::Sqrt));
        let ops = match mnemonic.name {
            _ if ty.scalar() == Ty::BFLOAT => return Err(mnemonic.make_unsupported_error()),
            "div" | "rcp" => return Ok(self.inst_with_flags(division, ty, Flags::AFN, args)),
            "sqrt" => return Ok(self.inst_with_flags(root, ty, Flags::AFN, args)),
            "rsqrt" => [native_rsqrt, rsqrt],
            "sin" => [native_sin, sin],
            "cos" => [native_cos, cos],
            "tanh" => [tanh, tanh],
            "ex2" => [native_exp2, exp2],
            "lg2" => [native_log2, log2],
            _ => return Err(mnemonic.make_unsupported_error()),
        };
        Ok(self.build_approximation(ops, args))
    }

    /// Replaces a subnormal by the zero of its sign.
    pub(super) fn flush_subnormal(&mut self, value: Value) -> Value {
        const IS_SUBNORMAL: i64 = 0x90;
        let ty = self.type_of(value);
        let (mask, zero) = (self.int(Ty::I32, IS_SUBNORMAL), self.make_float(ty, 0.0));
        let is_subnormal = self.intrinsic(Intrinsic::IsFpClass, ty.with_scalar(Ty::I1), &[value, mask]);
        let signed_zero = self.build_intrinsic(Intrinsic::CopySign, &[zero, value]);
        self.select(is_subnormal, signed_zero, value)
    }

    /// Applies `.sat`, which clamps to [0, 1] and makes a NaN zero, or `.relu`, which clamps only a negative number.
    pub(super) fn clamp_result(&mut self, mnemonic: &mut Mnemonic, value: Value) -> Value {
        let ty = self.type_of(value);
        let [zero, one] = [0.0, 1.0].map(|number| self.make_float(ty, number));
        let bounds: &[_] = match mnemonic.take_any(&["sat", "relu"]) {
            Some(0) => &[(FloatPredicate::Ule, zero), (FloatPredicate::Ogt, one)],
            Some(_) => &[(FloatPredicate::Ole, zero)],
            None => &[],
        };
        bounds.iter().fold(value, |value, &(predicate, bound)| {
            let is_beyond = self.fcmp(predicate, value, bound);
            self.select(is_beyond, bound, value)
        })
    }
}

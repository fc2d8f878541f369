//! Intel's `llvm.fpbuiltin.*`: floating-point operations with an error bound in ULPs.
//!
//! The operation is computed in the narrowest type in which OpenCL's guaranteed accuracy meets the bound.

use super::float::FloatFormat;
use super::{Call, Expander};
use spirant_grammar::spirv::OpenclStd100Op as OpenClOp;
use spirant_ir::{CastOp, Flags, Intrinsic, Op, Result, SpirvOp, Ty, Value};

const CORRECTLY_ROUNDED: f64 = 0.5;
const FLOAT_TYPES: [Ty; 3] = [Ty::HALF, Ty::FLOAT, Ty::DOUBLE];

/// The errors in ULPs that OpenCL's full profile allows for each of [`FLOAT_TYPES`].
fn get_opencl_errors(name: &str) -> [f64; 3] {
    match name {
        "fdiv" => [1.0, 2.5, CORRECTLY_ROUNDED],
        "sqrt" => [1.5, 3.0, CORRECTLY_ROUNDED],
        "rsqrt" => [1.0, 2.0, 2.0],
        "log1p" => [2.0, 2.0, 2.0],
        "exp" | "exp2" | "exp10" | "expm1" | "log" | "log2" | "log10" => [2.0, 3.0, 3.0],
        "acos" | "acosh" | "asin" | "asinh" | "cos" | "cosh" | "hypot" | "sin" | "sinh" => [2.0, 4.0, 4.0],
        "atan" | "atanh" | "tan" | "tanh" => [2.0, 5.0, 5.0],
        "atan2" => [2.0, 6.0, 6.0],
        "erf" | "erfc" | "pow" => [4.0, 16.0, 16.0],
        // `fadd`, `fsub`, `fmul`, `frem` and `ldexp`.
        _ => [CORRECTLY_ROUNDED; 3],
    }
}

/// The operations for which LLVM has no instruction or intrinsic.
fn get_opencl_op(name: &str) -> Option<OpenClOp> {
    Some(match name {
        "acosh" => OpenClOp::acosh,
        "asinh" => OpenClOp::asinh,
        "atanh" => OpenClOp::atanh,
        "erf" => OpenClOp::erf,
        "erfc" => OpenClOp::erfc,
        "expm1" => OpenClOp::expm1,
        "hypot" => OpenClOp::hypot,
        "log1p" => OpenClOp::log1p,
        "rsqrt" => OpenClOp::rsqrt,
        _ => return None,
    })
}

/// Lists the lane types that can compute `name` for a result of type `ty`, each with the error in ULPs of `ty`.
fn list_candidates(name: &str, ty: Ty) -> impl Iterator<Item = (Ty, f64)> {
    let types = FLOAT_TYPES.into_iter().zip(get_opencl_errors(name));
    types.filter(move |&(lane, _)| lane == ty.scalar() || lane.bits() > ty.bits()).map(move |(lane, error)| {
        let extra_bits = FloatFormat::new(lane).fraction_bits - FloatFormat::new(ty).fraction_bits;
        // A wider type has more than twice the precision, so rounding a basic operation twice adds no error.
        let is_unchanged = extra_bits == 0 || error == CORRECTLY_ROUNDED;
        (lane, if is_unchanged { error } else { CORRECTLY_ROUNDED + error / (1u64 << extra_bits) as f64 })
    })
}

impl Expander<'_, '_, '_, '_> {
    pub(super) fn expand_fpbuiltin(&mut self, call: &Call, name: &str) -> Result<Value> {
        // Without a bound, a basic operation is correctly rounded, and a function has the target's accuracy.
        let default_bound = if matches!(name, "fdiv" | "sqrt") { CORRECTLY_ROUNDED } else { f64::INFINITY };
        let bound = self.metadata.max_error(self.origin).map_or(default_bound, f64::from).max(CORRECTLY_ROUNDED);
        let Some((lane, _)) = list_candidates(name, call.ty).find(|&(_, error)| error <= bound) else {
            let best = list_candidates(name, call.ty).map(|(_, error)| error).fold(f64::INFINITY, f64::min);
            let ty = self.format_type(call.ty);
            return call.reject(&format!("for {ty} with an error bound of {bound} ULP: OpenCL guarantees {best} ULP"));
        };
        let ty = call.ty.with_scalar(lane);
        if ty == call.ty {
            return self.build_unbounded_operation(call, name);
        }
        let extend = |&arg: &Value| if self.type_of(arg).is_float() { self.cast(CastOp::FpExt, arg, ty) } else { arg };
        let args: Vec<_> = call.args.iter().map(extend).collect();
        let result = self.build_unbounded_operation(&Call { ty, args: &args, flags: Flags::empty(), ..*call }, name)?;
        // Without the fence, a driver may narrow the operation again.
        let result = self.build_intrinsic(Intrinsic::ArithmeticFence, &[result])?;
        Ok(self.cast(CastOp::FpTrunc, result, call.ty))
    }

    fn build_unbounded_operation(&mut self, call: &Call, name: &str) -> Result<Value> {
        match get_opencl_op(name) {
            Some(op) => Ok(self.inst(Op::Spirv(SpirvOp::OpenCl(op as u16)), call.ty, call.args)),
            None => self.build_named_operation(call, name, call.args),
        }
    }

    /// `fpbuiltin.sincos` stores its results through two pointers.
    pub(super) fn expand_fpbuiltin_sincos(&mut self, call: &Call) -> Result<()> {
        let ty = self.type_of(call.args[0]);
        self.check_types(call, ty.bits() <= 64, "a float of at most 64 bits")?;
        for (name, &pointer) in ["sin", "cos"].into_iter().zip(&call.args[1..]) {
            let result = self.expand_fpbuiltin(&Call { ty, args: &call.args[..1], ..*call }, name)?;
            self.b.store(result, pointer, self.b.pool.abi_align(ty), Flags::empty());
        }
        Ok(())
    }
}

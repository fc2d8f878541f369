//! Calls of the device math library, `spirant-math`. Its functions are scalar, and `half` is computed in `float`.

use super::super::Expander;
use spirant_ir::{ArenaVec, BinOp, CastOp, Compound, Flags, Intrinsic, Op, Result, SymbolIndex, Ty, TyKind, Value};

/// The errors in ULPs that OpenCL allows a `float` division and square root, which clang puts in `!fpmath`.
const DIVISION_ERROR: f32 = 2.5;
const SQRT_ERROR: f32 = 3.0;

fn promote_half(ty: Ty) -> Ty {
    if ty.kind() == TyKind::Half { ty.with_scalar(Ty::FLOAT) } else { ty }
}

impl Expander<'_, '_, '_, '_> {
    /// Calls the function `name` for each lane of `ty`. A scalar in `args` is passed to every call.
    pub(super) fn call_library(&mut self, name: &str, ty: Ty, args: &[Value]) -> Result<Value> {
        let format = if self.type_of(args[0]).kind() == TyKind::Double { "f64" } else { "f32" };
        let variant = if super::fuses_multiply_add(self.context) { ".fused" } else { "" };
        let symbol = self.context.math_functions.find(&format!("{name}.{format}{variant}"))?;

        let arena = self.arena;
        let args = arena.alloc_slice_fill_iter(args.iter().map(|&arg| self.extend_half(arg)));
        let params = arena.alloc_slice_fill_iter(args.iter().map(|&arg| self.type_of(arg).scalar()));
        let result_type = promote_half(ty);
        let signature =
            self.pool.intern(Compound::Function { result: result_type.scalar(), params, variadic: false })?;
        let callee = self.inst(Op::SymbolAddress(SymbolIndex(symbol.0)), Ty::ptr(0), &[]);
        self.check_expansion(u64::from(ty.lanes()) * (args.len() as u64 + 2))?;
        let mut results = ArenaVec::new_in(arena);
        for lane in 0..ty.lanes().max(1) {
            let mut operands = ArenaVec::from_iter_in([callee], arena);
            operands.extend(args.iter().map(|&arg| self.get_lane(arg, lane)));
            results.push(self.inst(Op::Call { signature }, result_type.scalar(), &operands));
        }
        let result = if ty.is_vector() { self.compose(result_type, &results) } else { results[0] };
        self.truncate_float(result, ty)
    }

    pub(super) fn extend_half(&mut self, x: Value) -> Value {
        let ty = promote_half(self.type_of(x));
        self.cast(CastOp::FpExt, x, ty)
    }

    /// Returns a lane of a vector, or a scalar itself.
    pub(super) fn get_lane(&mut self, value: Value, lane: u32) -> Value {
        if self.type_of(value).is_vector() { self.extract(value, lane) } else { value }
    }

    /// Whether the current instruction allows an `error` in ULPs of `float`, which is then computed in that type.
    fn allows_error(&self, ty: Ty, error: f32) -> bool {
        ty.kind() != TyKind::Double && self.metadata.max_error(self.origin).is_some_and(|bound| bound >= error)
    }

    pub(super) fn expand_division(&mut self, dividend: Value, divisor: Value) -> Result<Value> {
        let ty = self.type_of(dividend);
        match self.allows_error(ty, DIVISION_ERROR) {
            true => self.divide_within_opencl_limit(dividend, divisor),
            false => self.call_library("divide", ty, &[dividend, divisor]),
        }
    }

    /// Vulkan bounds the error of its `float` division only for a range of divisors.
    pub(super) fn divide_within_opencl_limit(&mut self, dividend: Value, divisor: Value) -> Result<Value> {
        let ty = self.type_of(dividend);
        let constant = self.pool.as_uniform_bits(divisor).map(|bits| f32::from_bits(bits as u32));
        let is_in_range = |constant: &f32| (f32::MIN_POSITIVE..=1.0 / f32::MIN_POSITIVE).contains(&constant.abs());
        let name = match ty.kind() {
            TyKind::Float if let Some(constant) = constant.filter(is_in_range) => {
                // See `divide_approximately` in the library.
                return Ok(match super::fuses_multiply_add(self.context) {
                    true => self.multiply_by_constant(dividend, 1.0 / f64::from(constant)),
                    false => self.divide_approximately(dividend, divisor),
                });
            }
            TyKind::Double => "divide",
            _ => "divide_approximately",
        };
        self.call_library(name, ty, &[dividend, divisor])
    }

    pub(super) fn expand_sqrt(&mut self, x: Value) -> Result<Value> {
        let ty = self.type_of(x);
        self.call_library(if self.allows_error(ty, SQRT_ERROR) { "sqrt_approximately" } else { "sqrt" }, ty, &[x])
    }

    /// `ldexp` or `powi`, whose second operand is an integer of any width.
    pub(super) fn call_with_exponent(&mut self, name: &str, x: Value, exponent: Value) -> Result<Value> {
        let (ty, exponent_type) = (self.type_of(x), self.type_of(exponent).with_scalar(Ty::I32));
        let exponent = self.resize_saturating(exponent, true, exponent_type, true)?;
        self.call_library(name, ty, &[x, exponent])
    }

    /// Returns the sine and the cosine.
    pub(in super::super) fn expand_sincos(&mut self, x: Value, flags: Flags) -> Result<[Value; 2]> {
        let ty = self.type_of(x);
        if ty.kind() != TyKind::Float || flags.contains(Flags::AFN) {
            let sine = self.build_flagged_intrinsic(Intrinsic::Sin, flags, &[x])?;
            return Ok([sine, self.build_flagged_intrinsic(Intrinsic::Cos, flags, &[x])?]);
        }
        let pair = self.call_library("sincos", ty.with_scalar(Ty::I64), &[x])?;
        Ok([pair, self.binary_imm(BinOp::LShr, pair, 32)].map(|word| {
            let bits = self.resize(word, ty.with_scalar(Ty::I32), false);
            self.cast(CastOp::Bitcast, bits, ty)
        }))
    }

    /// Vulkan's `float` operation has the error that OpenCL allows.
    pub(super) fn expand_rsqrt(&mut self, x: Value) -> Result<Value> {
        let ty = self.type_of(x);
        if ty.kind() == TyKind::Double {
            return self.call_library("rsqrt", ty, &[x]);
        }
        let extended = self.extend_half(x);
        let result = self.build_approximation(Intrinsic::Rsqrt, &[extended])?;
        self.truncate_float(result, ty)
    }
}

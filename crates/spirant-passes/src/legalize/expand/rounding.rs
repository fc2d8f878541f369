//! Constrained floating point, and rounding in modes other than to nearest even.
//!
//! OpenCL arithmetic has only that mode. For another, the nearest result is moved by one ULP depending on the sign of
//! the rounding error, which is computed exactly. Devices raise no exceptions, so exception behavior is ignored.

use super::float::FloatFormat;
use super::{Call, Expander, can_convert};
use spirant_ir::BinOp::{self, FAdd, FDiv, FMul, FSub};
use spirant_ir::FloatPredicate::{self, Oeq, Oge, Ogt, Olt};
use spirant_ir::{CastOp, IntPredicate, Intrinsic, Op, Result, Ty, Value, bail};

// Masks of `llvm.is.fpclass`.
const NEGATIVE_NONZERO: i64 = 0x01c;
const POSITIVE_NONZERO: i64 = 0x380;
const ZERO: i64 = 0x060;
const SUBNORMAL: i64 = 0x090;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RoundingMode {
    NearestEven,
    NearestAway,
    Upward,
    Downward,
    TowardZero,
}

impl RoundingMode {
    /// Returns the intrinsic that rounds to an integral value in this mode.
    fn get_intrinsic(self) -> Intrinsic {
        match self {
            Self::NearestEven => Intrinsic::RoundEven,
            Self::NearestAway => Intrinsic::Round,
            Self::Upward => Intrinsic::Ceil,
            Self::Downward => Intrinsic::Floor,
            Self::TowardZero => Intrinsic::Trunc,
        }
    }
}

impl From<spirant_ir::RoundingMode> for RoundingMode {
    fn from(mode: spirant_ir::RoundingMode) -> Self {
        [Self::NearestEven, Self::TowardZero, Self::Upward, Self::Downward][mode as usize]
    }
}

/// A result rounded to nearest even, and on which side of it the exact one lies.
#[derive(Clone, Copy)]
struct NearestResult {
    value: Value,
    above: Value,
    below: Value,
}

impl Expander<'_, '_, '_, '_> {
    fn parse_rounding_mode(&self, operand: Value) -> Result<RoundingMode> {
        Ok(match self.get_metadata_string(operand) {
            "round.dynamic" | "round.tonearest" => RoundingMode::NearestEven,
            "round.tonearestaway" => RoundingMode::NearestAway,
            "round.upward" => RoundingMode::Upward,
            "round.downward" => RoundingMode::Downward,
            "round.towardzero" => RoundingMode::TowardZero,
            other => {
                bail!(Invalid, "expected a rounding mode such as round.tonearest, found `{}`", other.escape_debug())
            }
        })
    }

    /// The comparison of the first two arguments by the predicate that the third names.
    pub(super) fn build_named_comparison(&mut self, call: &Call, is_float: bool) -> Result<Value> {
        let name = self.get_metadata_string(call.args[2]);
        let op = if is_float {
            FloatPredicate::from_name(name).map(Op::FCmp)
        } else {
            self.check_types(call, !self.type_of(call.args[0]).is_float(), "integers or pointers")?;
            IntPredicate::from_name(name).map(Op::ICmp)
        };
        let Some(op) = op else {
            bail!(
                Invalid,
                "argument 3 of llvm.{}: expected a predicate, found `{}`",
                call.id.name(),
                name.escape_debug()
            )
        };
        Ok(self.inst_with_flags(op, call.ty, call.flags, &call.args[..2]))
    }

    pub(super) fn expand_constrained(&mut self, call: &Call, base: &str) -> Result<Value> {
        if base.starts_with("fcmp") {
            return self.build_named_comparison(call, true);
        }
        let (args, environment) = call.args.split_at(call.args.len() - call.id.signature().matches('M').count());
        let mode =
            if let [mode, _] = *environment { self.parse_rounding_mode(mode)? } else { RoundingMode::NearestEven };
        let x = args[0];
        if mode == RoundingMode::NearestEven {
            return self.build_named_operation(call, base, args);
        }

        match (base, mode) {
            // A remainder is exact, and no root lies halfway between two floats.
            ("frem", _) | ("sqrt", RoundingMode::NearestAway) => self.build_named_operation(call, base, args),
            ("rint" | "nearbyint", _) => self.round_to_integral(x, mode),
            ("lrint" | "llrint", _) => self.round_to_integral(x, mode).map(|x| self.cast(CastOp::FpToSi, x, call.ty)),
            ("fptrunc", _) => self.truncate_with_rounding(call),
            ("fadd", _) => self.add_with_rounding(x, args[1], mode),
            ("fsub", _) => {
                let negated = self.negate_float(args[1]);
                self.add_with_rounding(x, negated, mode)
            }
            ("fmul", _) => self.multiply_with_rounding(x, args[1], mode),
            ("fmuladd", _) => {
                let product = self.multiply_with_rounding(x, args[1], mode)?;
                self.add_with_rounding(product, args[2], mode)
            }
            (
                "fdiv" | "sqrt" | "sitofp" | "uitofp",
                RoundingMode::Upward | RoundingMode::Downward | RoundingMode::TowardZero,
            ) => {
                let nearest = match base {
                    "fdiv" => self.divide_to_nearest(x, args[1])?,
                    "sqrt" => self.compute_nearest_root(x)?,
                    _ => self.convert_to_nearest(x, call.ty, base == "sitofp"),
                };
                self.adjust_rounding(nearest, mode, |_, _| call.reject("with ties away from zero"))
            }
            _ => call.reject(&format!("with {}", self.get_metadata_string(environment[0]))),
        }
    }

    pub(super) fn round_to_integral(&mut self, mut x: Value, mode: RoundingMode) -> Result<Value> {
        if self.is_vulkan() && matches!(mode, RoundingMode::Upward | RoundingMode::Downward) {
            // The instruction may flush a subnormal, so this makes it normal.
            let (ty, bits, is_subnormal) =
                (self.type_of(x), self.bitcast_to_int(x), self.build_class_test(x, SUBNORMAL)?);
            let normal = self.binary_imm(BinOp::Or, bits, FloatFormat::new(ty).min_normal() as i64);
            let normal = self.cast(CastOp::Bitcast, normal, ty);
            x = self.select(is_subnormal, normal, x);
        }
        self.build_intrinsic(mode.get_intrinsic(), &[x])
    }

    /// Compares `x` with zero. On Vulkan, a comparison may flush a subnormal that arithmetic preserves.
    fn compare_with_zero(&mut self, predicate: FloatPredicate, x: Value) -> Result<Value> {
        let zero = self.b.zero(self.b.type_of(x));
        match predicate {
            _ if !self.is_vulkan() => Ok(self.fcmp(predicate, x, zero)),
            Ogt => self.build_class_test(x, POSITIVE_NONZERO),
            Olt => self.build_class_test(x, NEGATIVE_NONZERO),
            _ => self.build_class_test(x, ZERO),
        }
    }

    /// Adjusts a nearest-even result to `mode`. `is_tie` tests whether the exact result is halfway to a given neighbor.
    fn adjust_rounding(
        &mut self,
        nearest: NearestResult,
        mode: RoundingMode,
        is_tie: impl FnOnce(&mut Self, Value) -> Result<Value>,
    ) -> Result<Value> {
        let NearestResult { value, above, below } = nearest;
        let bits = self.bitcast_to_int(value);
        let negative = self.build_is_negative(bits);
        let outward = self.select(negative, below, above);
        let (larger, smaller) = (self.binary_imm(BinOp::Add, bits, 1), self.binary_imm(BinOp::Sub, bits, 1));
        let neighbor = self.select(outward, larger, smaller);
        let neighbor = self.b.cast(CastOp::Bitcast, neighbor, self.b.type_of(value));
        let moves = match mode {
            RoundingMode::NearestEven => return Ok(value),
            RoundingMode::NearestAway => is_tie(self, neighbor).map(|is_tie| self.and(is_tie, outward))?,
            RoundingMode::Upward => above,
            RoundingMode::Downward => below,
            RoundingMode::TowardZero => self.select(negative, above, below),
        };
        Ok(self.select(moves, neighbor, value))
    }

    /// A result whose error has the sign of `error`, which is a NaN if an operand was not finite.
    fn classify_error(&mut self, value: Value, error: Value) -> Result<NearestResult> {
        Ok(NearestResult {
            value,
            above: self.compare_with_zero(Ogt, error)?,
            below: self.compare_with_zero(Olt, error)?,
        })
    }

    /// Tests whether `error` is half of `to - from`.
    fn build_is_halfway(&mut self, error: Value, from: Value, to: Value) -> Value {
        let (twice, gap) = (self.binary(FAdd, error, error), self.binary(FSub, to, from));
        if self.is_vulkan() {
            let [twice, gap] = [twice, gap].map(|value| self.bitcast_to_int(value));
            return self.icmp(IntPredicate::Eq, twice, gap);
        }
        self.fcmp(Oeq, twice, gap)
    }

    fn negate_float(&mut self, x: Value) -> Value {
        self.b.inst(Op::FNeg, self.b.type_of(x), &[x])
    }

    /// `x / 2^exponent`
    fn scale_down(&mut self, x: Value, exponent: Value) -> Result<Value> {
        let negated = self.negate_int(exponent);
        self.build_intrinsic(Intrinsic::Ldexp, &[x, negated])
    }

    /// `a * b - c`, rounded once.
    fn compute_residual(&mut self, a: Value, b: Value, c: Value) -> Result<Value> {
        let negated = self.negate_float(c);
        self.build_intrinsic(Intrinsic::Fma, &[a, b, negated])
    }

    pub(super) fn truncate_with_rounding(&mut self, call: &Call) -> Result<Value> {
        let (x, mode) = (call.args[0], self.parse_rounding_mode(call.args[1])?);
        self.check_types(call, can_convert(CastOp::FpTrunc, self.type_of(x), call.ty), "a narrower result")?;
        self.truncate_in_mode(x, call.ty, mode)
    }

    /// `fpext`. On Vulkan, it may flush a subnormal `float` that `fptrunc` has produced.
    fn extend_exactly(&mut self, x: Value, to: Ty) -> Result<Value> {
        let extended = self.cast(CastOp::FpExt, x, to);
        if !self.is_vulkan() || self.type_of(x).scalar() != Ty::FLOAT || to.scalar() != Ty::DOUBLE {
            return Ok(extended);
        }
        let (bits, unit) = (self.bitcast_to_int(x), self.pool.bits(to, f64::from(f32::from_bits(1)).to_bits()));
        let fraction = self.binary_imm(BinOp::And, bits, i32::MAX.into());
        let fraction = self.cast(CastOp::UiToFp, fraction, to);
        let magnitude = self.binary(FMul, fraction, unit);
        let (is_negative, negated) = (self.build_is_negative(bits), self.negate_float(magnitude));
        let (subnormal, is_subnormal) =
            (self.select(is_negative, negated, magnitude), self.build_class_test(x, SUBNORMAL)?);
        Ok(self.select(is_subnormal, subnormal, extended))
    }

    pub(super) fn truncate_in_mode(&mut self, x: Value, to: Ty, mode: RoundingMode) -> Result<Value> {
        let (wide, value) = (self.type_of(x), self.cast(CastOp::FpTrunc, x, to));
        if mode == RoundingMode::NearestEven {
            return Ok(value);
        }
        let back = self.extend_exactly(value, wide)?;
        let nearest = if self.is_vulkan() {
            let error = self.binary(FSub, x, back);
            self.classify_error(value, error)?
        } else {
            NearestResult { value, above: self.fcmp(Ogt, x, back), below: self.fcmp(Olt, x, back) }
        };
        self.adjust_rounding(nearest, mode, |e, neighbor| {
            let (error, neighbor) = (e.binary(FSub, x, back), e.cast(CastOp::FpExt, neighbor, wide));
            Ok(e.build_is_halfway(error, back, neighbor))
        })
    }

    fn add_with_rounding(&mut self, a: Value, b: Value, mode: RoundingMode) -> Result<Value> {
        let ty = self.type_of(a);
        let (a_size, b_size) =
            (self.build_intrinsic(Intrinsic::FAbs, &[a])?, self.build_intrinsic(Intrinsic::FAbs, &[b])?);
        let a_leads = self.fcmp(Oge, a_size, b_size);
        let (large, small) = (self.select(a_leads, a, b), self.select(a_leads, b, a));
        let sum = self.binary(FAdd, a, b);
        let absorbed = self.binary(FSub, sum, large);
        let error = self.binary(FSub, small, absorbed);
        let nearest = self.classify_error(sum, error)?;
        let rounded =
            self.adjust_rounding(nearest, mode, |e, neighbor| Ok(e.build_is_halfway(error, sum, neighbor)))?;
        if mode != RoundingMode::Downward {
            return Ok(rounded);
        }
        // When rounding downward, an exact cancellation gives -0.
        let (a_bits, b_bits) = (self.bitcast_to_int(a), self.bitcast_to_int(b));
        let signs = self.or(a_bits, b_bits);
        let sign = self.binary_imm(BinOp::And, signs, FloatFormat::new(ty).sign_mask() as i64);
        let (signed_zero, cancels) = (self.cast(CastOp::Bitcast, sign, ty), self.compare_with_zero(Oeq, sum)?);
        Ok(self.select(cancels, signed_zero, rounded))
    }

    /// Computes the error on operands scaled to about 1, where it cannot underflow; so do division and square root.
    fn multiply_with_rounding(&mut self, a: Value, b: Value, mode: RoundingMode) -> Result<Value> {
        let ([a_part, a_exponent], [b_part, b_exponent]) = (self.expand_frexp(a)?, self.expand_frexp(b)?);
        let (product, exponent) = (self.binary(FMul, a, b), self.add(a_exponent, b_exponent));
        let scaled = self.scale_down(product, exponent)?;
        let error = self.compute_residual(a_part, b_part, scaled)?;
        let nearest = self.classify_error(product, error)?;
        self.adjust_rounding(nearest, mode, |e, neighbor| {
            let (gap, one) = (e.binary(FSub, neighbor, product), e.b.int(e.b.type_of(exponent), 1));
            let halving = e.add(exponent, one);
            let half = e.scale_down(gap, halving)?;
            // The error of a subnormal product may itself be rounded, but then the midpoint is a float.
            let middle = e.binary(FAdd, scaled, half);
            let reached = e.binary(FSub, middle, scaled);
            let (left, error) = (e.binary(FSub, half, reached), e.compute_residual(a_part, b_part, middle)?);
            Ok(e.fcmp(Oeq, error, left))
        })
    }

    fn divide_to_nearest(&mut self, a: Value, b: Value) -> Result<NearestResult> {
        let ([a_part, a_exponent], [b_part, b_exponent]) = (self.expand_frexp(a)?, self.expand_frexp(b)?);
        let (quotient, exponent) = (self.binary(FDiv, a, b), self.sub(a_exponent, b_exponent));
        let scaled = self.scale_down(quotient, exponent)?;
        let (excess, negated) = (self.compute_residual(scaled, b_part, a_part)?, self.negate_float(b_part));
        let error = self.binary(FDiv, excess, negated);
        self.classify_error(quotient, error)
    }

    fn compute_nearest_root(&mut self, x: Value) -> Result<NearestResult> {
        let (root, [_, exponent]) = (self.build_intrinsic(Intrinsic::Sqrt, &[x])?, self.expand_frexp(x)?);
        let (half, even) = (self.binary_imm(BinOp::AShr, exponent, 1), self.binary_imm(BinOp::And, exponent, -2));
        let (scaled_root, scaled) = (self.scale_down(root, half)?, self.scale_down(x, even)?);
        let excess = self.compute_residual(scaled_root, scaled_root, scaled)?;
        let error = self.negate_float(excess);
        self.classify_error(root, error)
    }

    /// Converts an integer to a float. `mode` must not round ties away from zero.
    pub(super) fn convert_with_rounding(
        &mut self,
        x: Value,
        ty: Ty,
        signed: bool,
        mode: RoundingMode,
    ) -> Result<Value> {
        if mode == RoundingMode::NearestEven {
            return Ok(self.cast(if signed { CastOp::SiToFp } else { CastOp::UiToFp }, x, ty));
        }
        let nearest = self.convert_to_nearest(x, ty, signed);
        self.adjust_rounding(nearest, mode, |_, _| {
            bail!(Unsupported, "no integer conversion rounds ties away from zero")
        })
    }

    fn convert_to_nearest(&mut self, x: Value, ty: Ty, signed: bool) -> NearestResult {
        use IntPredicate::{Sgt, Slt, Ugt, Ult};
        let (int, format) = (self.type_of(x), FloatFormat::new(ty));
        let (op, greater, less) = if signed { (CastOp::SiToFp, Sgt, Slt) } else { (CastOp::UiToFp, Ugt, Ult) };
        let value = self.cast(op, x, ty);
        let back = self.convert_saturating(value, int, signed);
        let (above, below) = (self.icmp(greater, x, back), self.icmp(less, x, back));
        // The saturating conversion hides a float outside the integer range.
        let too_high = self.pool.bits(ty, format.power_of_two(int.bits() - u32::from(signed)));
        let too_low = self.pool.bits(ty, format.infinity() | format.sign_mask());
        let (is_too_high, is_too_low) = (self.fcmp(Oge, value, too_high), self.fcmp(Oeq, value, too_low));
        NearestResult { value, above: self.or(above, is_too_low), below: self.or(below, is_too_high) }
    }
}

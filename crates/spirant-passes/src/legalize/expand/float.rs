//! Floating-point intrinsics, with LangRef's rules for NaNs, infinities, subnormals and the sign of zero.

use super::{Call, Expander};
use spirant_ir::FloatPredicate::{Oeq, Oge, Ogt, Ole, Olt, Uno};
use spirant_ir::{ArenaVec, BinOp, CastOp, Flags, IntPredicate, Intrinsic, Op, Result, Ty, TyKind, Value};

/// A mask of `llvm.is.fpclass`.
const INFINITE: i64 = 0x204;

/// The format of a float of up to 64 bits. Its methods return bit patterns.
#[derive(Clone, Copy)]
pub(super) struct FloatFormat {
    bits: u32,
    pub fraction_bits: u32,
}

impl FloatFormat {
    pub fn new(ty: Ty) -> Self {
        let fraction_bits = match ty.kind() {
            TyKind::BFloat => 7,
            TyKind::Half => 10,
            TyKind::Float => 23,
            _ => 52,
        };
        Self { bits: ty.bits(), fraction_bits }
    }

    pub fn sign_mask(self) -> u64 {
        1 << (self.bits - 1)
    }

    pub fn min_normal(self) -> u64 {
        1 << self.fraction_bits
    }

    pub fn infinity(self) -> u64 {
        self.sign_mask() - self.min_normal()
    }

    pub fn quiet_nan(self) -> u64 {
        self.infinity() | self.min_normal() >> 1
    }

    pub fn bias(self) -> u64 {
        self.infinity() >> (self.fraction_bits + 1)
    }

    /// Returns `2^exponent`, or infinity on overflow.
    pub fn power_of_two(self, exponent: u32) -> u64 {
        (self.bias() + u64::from(exponent)).min(2 * self.bias() + 1) << self.fraction_bits
    }
}

impl Expander<'_, '_, '_, '_> {
    pub(super) fn expand_float(&mut self, call: &Call) -> Result<Value> {
        use Intrinsic::*;
        let x = call.args[0];
        Ok(match call.id {
            MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum => self.expand_min_max(call),
            IsFpClass => self.expand_is_fpclass(call)?,
            FpToSiSat | FpToUiSat => self.convert_saturating(x, call.ty, call.id == FpToSiSat),
            FpTruncRound => self.truncate_with_rounding(call)?,
            LRound | LlRound | LRint | LlRint => {
                let rounded =
                    self.build_intrinsic(if matches!(call.id, LRound | LlRound) { Round } else { Rint }, &[x])?;
                self.cast(CastOp::FpToSi, rounded, call.ty)
            }
            Frexp => {
                let [fraction, exponent] = self.expand_frexp(x)?;
                let exponent = self.b.resize(exponent, self.b.pool.member(call.ty, 1).unwrap_or(Ty::I32), true);
                self.compose(call.ty, &[fraction, exponent])
            }
            Modf => {
                let parts = self.expand_modf(x)?;
                self.compose(call.ty, &parts)
            }
            SinCos if self.is_vulkan() => {
                let pair = self.expand_sincos(x, call.flags)?;
                self.compose(call.ty, &pair)
            }
            SinCos | SinCosPi => {
                let (sine, cosine) = if call.id == SinCos { (Sin, Cos) } else { (SinPi, CosPi) };
                let pair = [self.build_intrinsic(sine, &[x])?, self.build_intrinsic(cosine, &[x])?];
                self.compose(call.ty, &pair)
            }
            Canonicalize => {
                // The product flushes a subnormal where the device does, but a driver may fold it away.
                let one = self.pool.bits(call.ty, FloatFormat::new(call.ty).power_of_two(0));
                let product = self.inst_with_flags(Op::Binary(BinOp::FMul), call.ty, Flags::CONTRACT, &[x, one]);
                self.select_nan_if_unordered(x, x, product)
            }
            FMulAdd if !self.context.allows_contraction => {
                let flags = call.flags - Flags::CONTRACT - Flags::REASSOC;
                let product = self.inst_with_flags(Op::Binary(BinOp::FMul), call.ty, flags, &call.args[..2]);
                self.inst_with_flags(Op::Binary(BinOp::FAdd), call.ty, flags, &[product, call.args[2]])
            }
            ConvertToFp16 | ConvertFromFp16 => self.convert_half(call)?,
            Ldexp | Powi if call.ty.kind() != TyKind::BFloat => self.legalize_exponent(call)?,
            FAbs | CopySign => self.replace_sign(call),
            // The remaining intrinsics are legal for every float type except `bfloat`.
            _ => self.promote_to_float(call)?,
        })
    }

    /// Returns the fractional and the integral part.
    pub(super) fn expand_modf(&mut self, x: Value) -> Result<[Value; 2]> {
        let (whole, zero) = (self.build_intrinsic(Intrinsic::Trunc, &[x])?, self.b.zero(self.b.type_of(x)));
        // The difference is a NaN for an infinity. On Vulkan, a comparison may take a subnormal for zero.
        let is_whole = if self.is_vulkan() { self.build_class_test(x, INFINITE)? } else { self.fcmp(Oeq, x, whole) };
        let rest = self.binary(BinOp::FSub, x, whole);
        let rest = self.select(is_whole, zero, rest);
        Ok([self.build_intrinsic(Intrinsic::CopySign, &[rest, x])?, whole])
    }

    fn promote_to_float(&mut self, call: &Call) -> Result<Value> {
        let ty = call.ty.with_scalar(Ty::FLOAT);
        let mut args = ArenaVec::from_iter_in(call.args.iter().copied(), self.arena);
        for arg in &mut args {
            if self.type_of(*arg).is_float() {
                *arg = self.cast(CastOp::FpExt, *arg, ty);
            }
        }
        let result = self.expand_intrinsic(&Call { ty, args: &args, ..*call })?;
        Ok(self.cast(CastOp::FpTrunc, result, call.ty))
    }

    pub(super) fn bitcast_to_int(&mut self, x: Value) -> Value {
        let ty = self.type_of(x);
        self.cast(CastOp::Bitcast, x, ty.with_scalar(Ty::int(ty.bits())))
    }

    fn replace_sign(&mut self, call: &Call) -> Value {
        let (sign, bits) = (FloatFormat::new(call.ty).sign_mask() as i64, self.bitcast_to_int(call.args[0]));
        let mut bits = self.binary_imm(BinOp::And, bits, !sign);
        if let Some(&source) = call.args.get(1) {
            let source = self.bitcast_to_int(source);
            let sign = self.binary_imm(BinOp::And, source, sign);
            bits = self.or(bits, sign);
        }
        self.cast(CastOp::Bitcast, bits, call.ty)
    }

    pub(super) fn select_nan_if_unordered(&mut self, a: Value, b: Value, otherwise: Value) -> Value {
        let ty = self.type_of(a);
        let (unordered, nan) = (self.fcmp(Uno, a, b), self.pool.bits(ty, FloatFormat::new(ty).quiet_nan()));
        self.select(unordered, nan, otherwise)
    }

    /// Expands any floating-point minimum or maximum. All order -0 below +0.
    fn expand_min_max(&mut self, call: &Call) -> Value {
        use Intrinsic::*;
        let (a, b) = (call.args[0], call.args[1]);
        let is_min = matches!(call.id, MinNum | Minimum | MinimumNum);
        let uses_native_instruction = matches!(call.id, MinNum | MaxNum) && call.ty.kind() != TyKind::BFloat;
        let mut result = if uses_native_instruction {
            // The flag marks the call as legal, should this pass run again.
            self.emit_unchanged(&Call { flags: call.flags | Flags::NSZ, ..*call })
        } else {
            let selects_first = self.fcmp(if is_min { Olt } else { Ogt }, a, b);
            self.select(selects_first, a, b)
        };
        if !call.flags.contains(Flags::NSZ) {
            // Operands that compare equal may be two zeros, or subnormals that the device flushes.
            let (a_bits, equal) = (self.bitcast_to_int(a), self.fcmp(Oeq, a, b));
            let is_negative = self.build_is_negative(a_bits);
            let by_sign = if is_min { self.select(is_negative, a, b) } else { self.select(is_negative, b, a) };
            result = self.select(equal, by_sign, result);
        }
        if uses_native_instruction || call.flags.contains(Flags::NNAN) {
            return result;
        }
        if matches!(call.id, Minimum | Maximum) {
            return self.select_nan_if_unordered(a, b, result);
        }
        let b_is_nan = self.fcmp(Uno, b, b);
        let result = self.select(b_is_nan, a, result);
        self.select_nan_if_unordered(result, result, result)
    }

    pub(super) fn build_class_test(&mut self, x: Value, class_mask: i64) -> Result<Value> {
        let (ty, class_mask) = (self.type_of(x).with_scalar(Ty::I1), self.int(Ty::I32, class_mask));
        self.build_typed_intrinsic(Intrinsic::IsFpClass, ty, &[x, class_mask])
    }

    /// Tests ranges of the bits, so that the answer is the same on a device that flushes subnormals.
    fn expand_is_fpclass(&mut self, call: &Call) -> Result<Value> {
        let class_mask = self.get_bounded_immediate(call, 1, 0..=0x3ff)?;
        let format = FloatFormat::new(self.type_of(call.args[0]));
        let (sign, infinity) = (format.sign_mask(), format.infinity());
        // The first bit pattern of each class by magnitude, with its mask bit for positive and for negative values.
        let classes = [
            (0, [6, 5]),
            (1, [7, 4]),
            (format.min_normal(), [8, 3]),
            (infinity, [9, 2]),
            (infinity + 1, [0, 0]),
            (format.quiet_nan(), [1, 1]),
        ];
        let is_selected = |bit: u32| class_mask >> bit & 1 == 1;
        let ignores_sign =
            classes.iter().all(|&(_, [positive, negative])| is_selected(positive) == is_selected(negative));
        let (mut bits, sides) = (self.bitcast_to_int(call.args[0]), if ignores_sign { 1 } else { 2 });
        if ignores_sign {
            bits = self.binary_imm(BinOp::And, bits, !sign as i64);
        }
        // The result toggles at each boundary between a selected and an unselected class.
        let mut inside = is_selected(6);
        let mut result = self.int(call.ty, inside.into());
        for (side, (start, mask_bits)) in (0..sides).flat_map(|side| classes.map(|class| (side, class))) {
            if is_selected(mask_bits[side]) != inside {
                inside = !inside;
                let is_past = self.icmp_imm(IntPredicate::Uge, bits, (side as u64 * sign + start) as i64);
                result = self.xor(result, is_past);
            }
        }
        Ok(result)
    }

    pub(super) fn convert_saturating(&mut self, x: Value, to: Ty, signed: bool) -> Value {
        let from = self.type_of(x);
        let (format, value_bits) = (FloatFormat::new(from), to.bits() - u32::from(signed));
        let bound = format.power_of_two(value_bits);
        let (upper, zero) = (self.pool.bits(from, bound), self.zero(from));
        let lower = if signed { self.pool.bits(from, bound | format.sign_mask()) } else { zero };
        let (over_lower, under_upper) = (self.fcmp(Ogt, x, lower), self.fcmp(Olt, x, upper));
        // SPIR-V leaves an out-of-range conversion undefined, so such an operand, or a NaN, is replaced by zero.
        let fits = self.and(over_lower, under_upper);
        let safe = self.select(fits, x, zero);
        let converted = self.cast(if signed { CastOp::FpToSi } else { CastOp::FpToUi }, safe, to);
        let (too_high, maximum) = (self.fcmp(Oge, x, upper), self.get_low_bits_mask(to, value_bits));
        let result = self.select(too_high, maximum, converted);
        if !signed {
            return result;
        }
        let (too_low, minimum) = (self.fcmp(Ole, x, lower), self.not(maximum));
        self.select(too_low, minimum, result)
    }

    /// Returns the fraction and the `i32` exponent. OpenCL's `frexp` would return the exponent through memory.
    pub(super) fn expand_frexp(&mut self, x: Value) -> Result<[Value; 2]> {
        let (ty, bits) = (self.type_of(x), self.bitcast_to_int(x));
        let (format, int) = (FloatFormat::new(ty), self.type_of(bits));
        let magnitude = self.binary_imm(BinOp::And, bits, !format.sign_mask() as i64);
        // Normalizes a subnormal by shifting its leading bit into the exponent field.
        let (zero, exponent_bits) = (self.int(Ty::I1, 0), self.int(int, (ty.bits() - 1 - format.fraction_bits).into()));
        let zeros = self.build_intrinsic(Intrinsic::Ctlz, &[magnitude, zero])?;
        let shift = self.build_intrinsic(Intrinsic::USubSat, &[zeros, exponent_bits])?;
        let normal = self.shl(magnitude, shift);
        let biased = self.binary_imm(BinOp::LShr, normal, format.fraction_bits.into());
        let biased = self.sub(biased, shift);
        let exponent = self.binary_imm(BinOp::Sub, biased, format.bias() as i64 - 1);

        let fraction = self.binary_imm(BinOp::And, normal, format.min_normal() as i64 - 1);
        let fraction = self.binary_imm(BinOp::Or, fraction, (format.power_of_two(0) - format.min_normal()) as i64);
        let sign = self.xor(bits, magnitude);
        let fraction = self.or(fraction, sign);

        // Zeros, infinities and NaNs stay as they are.
        let (below, none) = (self.binary_imm(BinOp::Sub, magnitude, 1), self.zero(int));
        let is_finite_nonzero = self.icmp_imm(IntPredicate::Ult, below, format.infinity() as i64 - 1);
        let (fraction, exponent) =
            (self.select(is_finite_nonzero, fraction, bits), self.select(is_finite_nonzero, exponent, none));
        Ok([self.cast(CastOp::Bitcast, fraction, ty), self.resize(exponent, ty.with_scalar(Ty::I32), true)])
    }

    /// Converts the exponent of `ldexp` or `powi` to an `i32` per lane, as OpenCL requires.
    fn legalize_exponent(&mut self, call: &Call) -> Result<Value> {
        /// Scaling by more than this takes every float to zero or infinity.
        const MAX_EXPONENT: i64 = 1 << 12;
        let mut exponent = call.args[1];
        let ty = self.type_of(exponent);
        if ty.bits() > 32 {
            if call.id == Intrinsic::Powi {
                return call.reject("with an exponent of more than 32 bits");
            }
            for (id, bound) in [(Intrinsic::SMin, MAX_EXPONENT), (Intrinsic::SMax, -MAX_EXPONENT)] {
                let bound = self.int(ty, bound);
                exponent = self.build_intrinsic(id, &[exponent, bound])?;
            }
        }
        exponent = self.resize(exponent, ty.with_scalar(Ty::I32), true);
        if !ty.is_vector() {
            exponent = self.splat(exponent, call.ty.lanes());
        }
        Ok(self.emit_unchanged(&Call { args: &[call.args[0], exponent], ..*call }))
    }

    fn convert_half(&mut self, call: &Call) -> Result<Value> {
        let (x, from) = (call.args[0], self.type_of(call.args[0]));
        let is_pair = |int: Ty, float: Ty| int == Ty::I16 && matches!(float, Ty::FLOAT | Ty::DOUBLE);
        self.check_types(call, is_pair(from, call.ty) || is_pair(call.ty, from), "an i16 and a float or double")?;
        let (first, second) =
            if from.is_int() { (CastOp::Bitcast, CastOp::FpExt) } else { (CastOp::FpTrunc, CastOp::Bitcast) };
        let half = self.cast(first, x, Ty::HALF);
        Ok(self.cast(second, half, call.ty))
    }
}

//! Conversions between floats or pointers and the integers that SPIR-V lacks, and those of `bfloat`. Each is rounded
//! once.

use super::bfloat::{self, bitcast_lanes};
use super::{negate_if, split_sign};
use crate::legalize::scalars::Scalars;
use spirant_ir::{BinOp, Builder, CastOp, IntPredicate, Intrinsic, Op, Ty, TyKind, Value};

fn is_bfloat(ty: Ty) -> bool {
    ty.kind() == TyKind::BFloat
}

#[inline]
pub(super) fn requires_rewrite(op: CastOp, from: Ty, to: Ty, scalars: Scalars) -> bool {
    match op {
        CastOp::FpToUi | CastOp::FpToSi | CastOp::PtrToInt => !scalars.is_legal_integer(to) || is_bfloat(from),
        CastOp::UiToFp | CastOp::SiToFp => !(scalars.is_legal_integer(from) || from.is_bool()) || is_bfloat(to),
        CastOp::IntToPtr => !scalars.is_legal_integer(from),
        CastOp::FpExt | CastOp::FpTrunc => is_bfloat(from) || is_bfloat(to),
        _ => false,
    }
}

pub(super) fn expand_conversion(b: &mut Builder, op: CastOp, value: Value, to: Ty, scalars: Scalars) -> Value {
    let value = if is_bfloat(b.type_of(value)) { bfloat::extend_to_float(b, value, scalars) } else { value };
    let (from, signed) = (b.type_of(value), matches!(op, CastOp::FpToSi | CastOp::SiToFp));
    let via = |integer: Ty| integer.with_scalar(if integer.bits() <= 32 { Ty::I32 } else { Ty::I64 });
    match op {
        CastOp::FpExt => b.cast(op, value, to),
        CastOp::FpTrunc => bfloat::round_to_bfloat(b, value, scalars),
        CastOp::FpToUi | CastOp::FpToSi if to.bits() > 64 => convert_float_to_wide(b, value, to),
        CastOp::FpToUi | CastOp::FpToSi | CastOp::PtrToInt => {
            let integer = b.cast(op, value, via(to));
            b.resize(integer, to, false)
        }
        CastOp::UiToFp | CastOp::SiToFp if from.bits() > 64 || is_bfloat(to) => {
            convert_integer_to_float(b, value, signed, to, scalars)
        }
        _ => {
            let integer = b.resize(value, via(from), signed);
            b.cast(op, integer, to)
        }
    }
}

/// Shifts the significand by the exponent. An out-of-range value gives poison, so any result is correct for it.
fn convert_float_to_wide(b: &mut Builder, value: Value, to: Ty) -> Value {
    let (float, digits, bias) = match b.type_of(value) {
        Ty::DOUBLE => (Ty::DOUBLE, f64::MANTISSA_DIGITS, f64::MAX_EXP - 1),
        _ => (Ty::FLOAT, f32::MANTISSA_DIGITS, f32::MAX_EXP - 1),
    };
    let (fraction_bits, bias) = (i64::from(digits) - 1, i64::from(bias));
    let value = b.cast(CastOp::FpExt, value, float);
    let bits = bitcast_lanes(b, value, Ty::int(float.bits()));
    let fraction = b.binary_imm(BinOp::And, bits, (1 << fraction_bits) - 1);
    let significand = b.binary_imm(BinOp::Or, fraction, 1 << fraction_bits);
    let sign_and_exponent = b.binary_imm(BinOp::LShr, bits, fraction_bits);
    let exponent = b.binary_imm(BinOp::And, sign_and_exponent, 2 * bias + 1);
    let scale = b.binary_imm(BinOp::Sub, exponent, bias + fraction_bits);

    let (zero, all_digits) = (b.zero(b.type_of(bits)), b.int(b.type_of(bits), digits.into()));
    let up = b.intrinsic(Intrinsic::SMax, b.type_of(bits), &[scale, zero]);
    let down = b.sub(up, scale);
    let down = b.intrinsic(Intrinsic::UMin, b.type_of(bits), &[down, all_digits]);
    let whole = b.lshr(significand, down);
    let [whole, up] = [whole, up].map(|part| b.resize(part, to, false));
    let magnitude = b.shl(whole, up);
    let is_negative = b.icmp_imm(IntPredicate::Slt, bits, 0);
    negate_if(b, is_negative, magnitude)
}

/// Converts the leading 64 bits, and scales the result.
fn convert_integer_to_float(b: &mut Builder, value: Value, signed: bool, to: Ty, scalars: Scalars) -> Value {
    let from = b.type_of(value);
    let value = if from.bits() < 64 { b.resize(value, from.with_scalar(Ty::I64), signed) } else { value };
    let (unsigned, is_negative) = if signed { split_sign(b, value) } else { (value, b.zero(to.with_scalar(Ty::I1))) };
    let (mut digits, scale) = extract_leading_bits(b, unsigned);
    if is_bfloat(to) {
        digits = fold_into_sticky_bit(b, digits, 64 - f32::MANTISSA_DIGITS);
    }
    // Every integer that is finite as a half is exact as a float.
    let float = if to.kind() == TyKind::Double { to } else { to.with_scalar(Ty::FLOAT) };
    let rounded = b.cast(CastOp::UiToFp, digits, float);
    let mut result = b.intrinsic(Intrinsic::Ldexp, float, &[rounded, scale]);
    if signed {
        let negated = b.inst(Op::FNeg, float, &[result]);
        result = b.select(is_negative, negated, result);
    }
    if is_bfloat(to) { bfloat::round_to_bfloat(b, result, scalars) } else { b.cast(CastOp::FpTrunc, result, to) }
}

/// Returns the 64 leading bits of `value` and their scale as a power of two. The last bit is sticky, so they round as
/// `value` does.
fn extract_leading_bits(b: &mut Builder, value: Value) -> (Value, Value) {
    let ty = b.type_of(value);
    let (word, exponent) = (ty.with_scalar(Ty::I64), ty.with_scalar(Ty::I32));
    let zero = b.zero(word);
    // The highest nonzero word, the word below it, the OR of all lower words, and the bit position of the first.
    let mut window = [b.resize(value, word, false), zero, zero, b.zero(exponent)];
    let mut leading = window;
    for position in (64..i64::from(ty.bits())).step_by(64) {
        let shifted = b.binary_imm(BinOp::LShr, value, position);
        window = [b.resize(shifted, word, false), window[0], b.or(window[1], window[2]), b.int(exponent, position)];
        let is_zero = b.icmp_imm(IntPredicate::Eq, window[0], 0);
        leading = std::array::from_fn(|index| b.select(is_zero, leading[index], window[index]));
    }
    let [high, low, rest, position] = leading;

    let (nonzero, zero_is_poison) = (b.binary_imm(BinOp::Or, high, 1), b.zero(Ty::I1));
    let count = b.intrinsic(Intrinsic::Ctlz, word, &[nonzero, zero_is_poison]);
    // In two steps, as the count may be zero.
    let (halved, complement) = (b.binary_imm(BinOp::LShr, low, 1), b.binary_imm(BinOp::Xor, count, 63));
    let (upper, lower, dropped) = (b.shl(high, count), b.lshr(halved, complement), b.shl(low, count));
    let dropped = b.or(dropped, rest);
    let is_inexact = b.icmp_imm(IntPredicate::Ne, dropped, 0);
    let (digits, last_bit) = (b.or(upper, lower), b.resize(is_inexact, word, false));
    let count = b.resize(count, exponent, false);
    (b.or(digits, last_bit), b.sub(position, count))
}

/// Clears the lowest `count` bits, and sets the next if any of them was set.
fn fold_into_sticky_bit(b: &mut Builder, value: Value, count: u32) -> Value {
    let mask = (1 << count) - 1;
    let dropped = b.binary_imm(BinOp::And, value, mask);
    let sum = b.binary_imm(BinOp::Add, dropped, mask);
    let marked = b.or(value, sum);
    b.binary_imm(BinOp::And, marked, !mask)
}

//! Powers and roots.

use crate::constants::CBRT;
use crate::double_word::DoubleWord;
use crate::exponential::{clamp_exp_argument, multiply_by_exp};
use crate::float::select;
use crate::logarithm::compute_extended_log;
use crate::{Device, Float};

#[inline]
fn compute_exp<D: Device>(x: DoubleWord<D>) -> Float<D> {
    multiply_by_exp(1.0.into(), clamp_exp_argument(x))
}

/// Returns `|x|^y` for `y` other than 0, given its value `regular` for finite operands and a nonzero `x`.
#[inline]
fn apply_limits<D: Device>(x: Float<D>, y: Float<D>, regular: Float<D>) -> Float<D> {
    let limit = select((x.abs() > 1.0) == (y.high_word() >= 0), f64::INFINITY.into(), Float::from(0.0));
    let is_regular = x.clear_sign().is_positive_finite() & y.is_finite();
    select(is_regular, regular, limit).replace_if(x.is_nan() | y.is_nan(), f64::NAN)
}

/// `|x|^y` for finite operands and a nonzero `x`.
#[inline]
fn raise_magnitude<D: Device>(x: Float<D>, y: Float<D>) -> Float<D> {
    // The limit keeps the split of `y` finite. Only a logarithm of 0 then gives a result in range.
    compute_exp(compute_extended_log(x.clear_sign()).multiply_by_float(if D::FUSES_MAD {
        y
    } else {
        y.clamp_magnitude(Float::power_of_two(100))
    }))
}

/// `x^y`.
#[inline]
pub fn pow<D: Device>(x: Float<D>, y: Float<D>) -> Float<D> {
    let regular = raise_magnitude(x, y);
    if x.is_positive_finite() & y.is_finite() {
        return regular;
    }
    let is_integer = y.floor() == y;
    let is_odd = is_integer & ((y * 0.5).floor() * 2.0 != y);
    let magnitude = apply_limits(x, y, regular).replace_if(x.abs() == 1.0, 1.0);
    let is_invalid = ((-x).is_positive_finite() & !is_integer) | (y.is_nan() & (x != 1.0));
    magnitude.xor_sign(select(is_odd, x.high_word(), 0)).replace_if(is_invalid, f64::NAN).replace_if(y.is_zero(), 1.0)
}

/// `exp(y log(x))`.
#[inline]
pub fn powr<D: Device>(x: Float<D>, y: Float<D>) -> Float<D> {
    let regular = raise_magnitude(x, y);
    if x.is_positive_finite() & y.is_finite() {
        return regular;
    }
    apply_limits(x, y, regular).replace_if(x.is_negative() | (x == 1.0) | y.is_zero(), f64::NAN)
}

#[inline]
fn convert_exactly<D: Device>(n: i32) -> DoubleWord<D> {
    DoubleWord::from_sum(Float::from_i32(n & !0xff), Float::from_i32(n & 0xff))
}

/// `x^n`.
#[inline]
pub fn pown<D: Device>(x: Float<D>, n: i32) -> Float<D> {
    let y = convert_exactly(n);
    let regular = compute_exp(compute_extended_log(x.clear_sign()).multiply(y));
    apply_limits(x, y.high, regular).xor_sign(x.high_word() & (n << 31)).replace_if(n == 0, 1.0)
}

/// `x^(1/n)`.
#[inline]
pub fn rootn<D: Device>(x: Float<D>, n: i32) -> Float<D> {
    let y = convert_exactly::<D>(n);
    let high = y.high.estimate_signed_reciprocal();
    let low = (-high).mad(y.low, (-high).mad_accurately(y.high, 1.0.into())) * high;
    let regular = compute_exp(compute_extended_log(x.clear_sign()).multiply(DoubleWord::from_sum(high, low)));
    let is_invalid = (n == 0) | (x.is_negative() & (n & 1 == 0));
    apply_limits(x, y.high, regular).xor_sign(x.high_word() & (n << 31)).replace_if(is_invalid, f64::NAN)
}

/// The cube root, by Newton's method.
#[inline]
pub fn cbrt<D: Device>(x: Float<D>) -> Float<D> {
    const CBRT_2: f64 = 1.259_921_049_894_873_2;
    let (normal, offset) = x.clear_sign().scale_subnormal();
    // The bias is a multiple of 3 that makes the dividend positive.
    let biased = (normal.exponent() + offset + 3000) as u32;
    let (exponent, remainder) = ((biased / 3) as i32 - 1000, biased % 3);
    let radicand = normal.subtract_exponent(3 * exponent - offset);
    let factor = Float::from(1.0).replace_if(remainder == 1, CBRT_2).replace_if(remainder == 2, CBRT_2 * CBRT_2);
    let refine = |root: Float<D>| {
        let square = root * root;
        (-square).mad(root, radicand).mad((square * 3.0).estimate_reciprocal(), root)
    };
    let root = refine(CBRT.evaluate(normal.subtract_exponent(normal.exponent())) * factor);
    let root = if Float::<D>::IS_DOUBLE { refine(root) } else { root };
    select(x.clear_sign().is_positive_finite(), root.subtract_exponent(-exponent).xor_sign(x.high_word()), x)
}

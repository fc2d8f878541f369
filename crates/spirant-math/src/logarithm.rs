//! Logarithms: `k log(2) + log(1 + f)` with `1 + f` within a factor of `sqrt(2)` of 1.

use crate::constants::{ATANH, LN_2, LOG, LOG10_2, TWO_THIRDS};
use crate::double_word::DoubleWord;
use crate::float::select;
use crate::{Device, Float};
use core::f64::consts;

/// Returns `f` and `k` for a positive normal `x = 2^k (1 + f)`.
#[inline]
fn reduce_normal<D: Device>(x: Float<D>) -> (Float<D>, i32) {
    let lower_bound = Float::<D>::from(consts::FRAC_1_SQRT_2).high_word();
    let exponent = x.high_word().wrapping_sub(lower_bound) >> Float::<D>::EXPONENT_SHIFT;
    (x.subtract_exponent(exponent) - 1.0, exponent)
}

/// The same for any positive finite `x`, with `k` as a float.
#[inline]
fn reduce_argument<D: Device>(x: Float<D>) -> (Float<D>, Float<D>) {
    let (normal, offset) = x.scale_subnormal();
    let (f, exponent) = reduce_normal(normal);
    (f, Float::from_i32(exponent + offset))
}

/// `log(1 + f) - f`.
#[inline]
fn compute_tail<D: Device>(f: Float<D>) -> Float<D> {
    LOG.evaluate(f) * (f * f)
}

/// Returns `logarithm` if `x` is positive and finite, and otherwise the logarithm of `x`.
#[inline]
fn apply_special_cases<D: Device>(x: Float<D>, logarithm: Float<D>) -> Float<D> {
    let special = x.replace_if(x.is_negative(), f64::NAN).replace_if(x.is_zero(), f64::NEG_INFINITY);
    select(x.is_positive_finite(), logarithm, special)
}

/// The natural logarithm.
#[inline]
pub fn log<D: Device>(x: Float<D>) -> Float<D> {
    let (f, exponent) = reduce_argument(x);
    apply_special_cases(x, exponent.mad(consts::LN_2, LOG.evaluate(f).mad(f * f, f)))
}

/// The logarithm to base 2.
#[inline]
pub fn log2<D: Device>(x: Float<D>) -> Float<D> {
    let (f, exponent) = reduce_argument(x);
    apply_special_cases(x, f.mad(consts::LOG2_E, compute_tail(f) * consts::LOG2_E) + exponent)
}

/// The logarithm to base 10.
#[inline]
pub fn log10<D: Device>(x: Float<D>) -> Float<D> {
    let (f, exponent) = reduce_argument(x);
    let tail = compute_tail(f).mad(consts::LOG10_E, exponent * LOG10_2.get(1));
    apply_special_cases(x, exponent.mad(LOG10_2.get(0), f.mad(consts::LOG10_E, tail)))
}

/// `log(1 + x) + offset * log(2)`.
#[inline]
pub(crate) fn compute_offset_log1p<D: Device>(x: Float<D>, offset: i32) -> Float<D> {
    let sum = x + 1.0;
    let (f, exponent) = reduce_normal(sum);
    // The first-order effect of the rounding of `sum`.
    let correction = (x - (sum - 1.0)) * sum.min(Float::power_of_two(100)).estimate_reciprocal();
    let (f, correction) = (f.replace_if(exponent == 0, x), correction.replace_if(exponent == 0, 0.0));
    let exponent = Float::<D>::from_i32(exponent + offset);
    let tail = LOG.evaluate(f).mad(f * f, exponent.mad(LN_2.get(1), correction));
    apply_special_cases(sum, exponent.mad(LN_2.get(0), f) + tail)
}

/// `log(1 + x)`.
#[inline]
pub fn log1p<D: Device>(x: Float<D>) -> Float<D> {
    compute_offset_log1p(x, 0).replace_if(x.abs() < Float::power_of_two(-Float::<D>::PRECISION), x)
}

/// The logarithm of a positive finite `x`, with enough extra bits that `exp` of any multiple is within a few ULP.
#[inline]
pub(crate) fn compute_extended_log<D: Device>(x: Float<D>) -> DoubleWord<D> {
    // `log(1 + f) = 2 atanh(s)` for `s = f / (2 + f)`. The residual `f - s (2 + f)` gives the low part of `s`.
    let (f, exponent) = reduce_argument(x);
    let reciprocal = (f + 2.0).estimate_reciprocal();
    let s = f * reciprocal;
    let s_low = (-s).mad_accurately(f, s.mad(-2.0, f)) * reciprocal;
    let square = DoubleWord::from_product(s, s);
    // The derivative of `2 atanh(s)` is `2 / (1 - s^2)`.
    let linear = DoubleWord { high: s + s, low: s_low * square.high.mad(square.high.mad(2.0, 2.0), 2.0) };
    let series = ATANH.evaluate(square.high);
    let reduced = if Float::<D>::IS_DOUBLE {
        let factor = DoubleWord::from_sum(TWO_THIRDS.get(0), series * square.high);
        let factor = DoubleWord { high: factor.high, low: factor.low + TWO_THIRDS.get(1) };
        linear.add_smaller(square.multiply_by_float(s).multiply(factor))
    } else {
        DoubleWord {
            high: linear.high,
            low: series.mad(square.high, TWO_THIRDS.get(0)).mad(square.high * s, linear.low),
        }
    };
    let sum = DoubleWord::from_sum(exponent * LN_2.get(0), reduced.high);
    DoubleWord::from_sum(sum.high, exponent.mad(LN_2.get(1), sum.low) + reduced.low)
}

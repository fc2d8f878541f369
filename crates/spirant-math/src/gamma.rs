//! The gamma function and its logarithm: a recurrence for small arguments, and otherwise Stirling's series, with the
//! reflection formula for negative ones.

use crate::constants::{HALF_LN_TAU, RECIPROCAL_GAMMA, STIRLING};
use crate::double_word::DoubleWord;
use crate::exponential::{clamp_exp_argument, multiply_by_exp};
use crate::float::{select, select_pair};
use crate::logarithm::{compute_extended_log, log, log1p};
use crate::trigonometric::sinpi;
use crate::{Device, Float, exact};
use core::f64::consts::PI;

const MIN_STIRLING_ARGUMENT: f64 = 10.0;

/// Returns the integer nearest to `x`, the difference `f`, and `1 / gamma(1 + f) - 1`.
#[inline]
fn reduce_small_argument<D: Device>(x: Float<D>) -> (Float<D>, Float<D>, Float<D>) {
    let (whole, _) = x.round_product(1.0);
    let fraction = x - whole;
    (whole, fraction, RECIPROCAL_GAMMA.evaluate(fraction) * fraction)
}

/// Returns the numerator and the denominator of `gamma(x)`, for a small `x`.
#[inline]
fn apply_recurrence<D: Device>(x: Float<D>) -> (Float<D>, Float<D>) {
    let (whole, fraction, excess) = reduce_small_argument(x);
    // The factors are `fraction + step` for `step` in `1..whole`, or in `whole..1`.
    let (mut step, end, mut product) = (whole.min(1.0), whole.max(1.0), Float::from(1.0));
    while step < end {
        product = product * (fraction + step);
        step = step + 1.0;
    }
    let is_negligible = x.abs() < Float::power_of_two(-Float::<D>::PRECISION);
    select_pair(
        whole > 0.0,
        (product, excess + 1.0),
        (1.0.into(), (product * (excess + 1.0)).replace_if(is_negligible, x)),
    )
}

/// `log(gamma(x))` for `x >= MIN_STIRLING_ARGUMENT`, if `x - 1/2` is exact.
#[inline]
fn evaluate_stirling_series<D: Device>(x: Float<D>) -> DoubleWord<D> {
    let (reciprocal, constant) = (x.estimate_reciprocal(), DoubleWord::<D>::from_terms(&HALF_LN_TAU));
    let tail = STIRLING.evaluate(reciprocal * reciprocal).mad(reciprocal, constant.low);
    let sum = compute_extended_log(x).multiply_by_float(x - 0.5).add_smaller(DoubleWord::from_sum(-x, constant.high));
    DoubleWord::from_sum(sum.high, sum.low + tail)
}

/// `gamma(x) * gamma(-x)`, for a negative `x`.
#[inline]
fn compute_reflection_factor<D: Device>(x: Float<D>) -> Float<D> {
    Float::from(-PI).divide_signed(x * sinpi(x))
}

#[inline]
fn is_negative_integer<D: Device>(x: Float<D>) -> bool {
    (x <= -1.0) & (x.floor() == x)
}

/// The gamma function.
#[inline]
pub fn tgamma<D: Device>(x: Float<D>) -> Float<D> {
    let result = if x.abs() < MIN_STIRLING_ARGUMENT {
        let (numerator, denominator) = apply_recurrence(x);
        exact::divide(numerator, denominator)
    } else {
        // The result saturates before this limit.
        let logarithm = clamp_exp_argument(evaluate_stirling_series(x.abs().min(200.0)));
        let (factor, logarithm) =
            if x < 0.0 { (compute_reflection_factor(x), logarithm.negate()) } else { (1.0.into(), logarithm) };
        multiply_by_exp(factor, logarithm)
    };
    result.replace_if(is_negative_integer(x) | x.is_nan(), f64::NAN)
}

/// `log(|gamma(x)|)`. Near its zeros below -2, only the absolute error is small.
#[inline]
pub fn lgamma<D: Device>(x: Float<D>) -> Float<D> {
    let result = if (x > 0.5) & (x < 2.5) {
        // The result is near its zeros at 1 and 2, so this computes `gamma(x) - 1`.
        let (whole, fraction, excess) = reduce_small_argument(x);
        log1p((fraction.replace_if(whole == 1.0, 0.0) - excess).divide(excess + 1.0))
    } else if x.abs() < MIN_STIRLING_ARGUMENT {
        let (numerator, denominator) = apply_recurrence(x);
        let logarithm = log(select(x > 0.5, numerator.divide_signed(denominator), denominator.abs()));
        select(x > 0.5, logarithm, -logarithm)
    } else if x > Float::power_of_two(Float::<D>::PRECISION + 4) {
        x * (log(x) - 1.0)
    } else {
        let logarithm = evaluate_stirling_series(x.abs()).high;
        if x < 0.0 { log(compute_reflection_factor(x).abs()) - logarithm } else { logarithm }
    };
    result.replace_if(is_negative_integer(x), f64::INFINITY).replace_if(x.is_nan(), x)
}

/// The sign of `gamma(x)`, which `lgamma_r` stores: 0 at a pole, and otherwise 1 or -1.
#[inline]
pub fn lgamma_sign<D: Device>(x: Float<D>) -> i32 {
    let whole = x.abs().floor();
    let is_negative = x.is_negative() & ((whole * 0.5).floor() * 2.0 == whole);
    select(x.is_zero() | is_negative_integer(x), 0, select(is_negative, -1, 1))
}

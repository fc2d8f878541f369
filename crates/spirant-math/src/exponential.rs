//! Exponentials: `2^k exp(r)` with `|r| <= log(2) / 2`, and a polynomial for `exp(r)`.
//!
//! Vulkan allows `Exp2` a larger error than OpenCL allows these functions, so they do not use it.

use crate::constants::{EXP, LN_2, LOG10_2};
use crate::double_word::DoubleWord;
use crate::float::Terms;
use crate::{Device, Float};
use core::f64::consts;

/// Returns `x - k * step` and `k`, for the nearest multiple of `step`. `inverse` is `1 / step`.
#[inline]
fn reduce_argument<D: Device>(x: Float<D>, step: &Terms, inverse: f64) -> (Float<D>, i32) {
    let (multiple, exponent) = x.round_product(inverse);
    (multiple.mad(-step.get::<D>(1), multiple.mad(-step.get::<D>(0), x)), exponent)
}

/// `exp(r) - 1` for a reduced argument.
#[inline]
fn compute_reduced_expm1<D: Device>(r: Float<D>) -> Float<D> {
    EXP.evaluate(r).mad(r * r, r)
}

/// A magnitude beyond which `exp` saturates, even with a factor of `2^±PRECISION`.
#[inline]
fn get_saturation_limit<D: Device>() -> Float<D> {
    Float::per_format(150.0, 1100.0)
}

/// `exp(x) * 2^offset`.
#[inline]
pub(crate) fn compute_scaled_exp<D: Device>(x: Float<D>, offset: i32) -> Float<D> {
    let (r, exponent) = reduce_argument(x.clamp_magnitude(get_saturation_limit()), &LN_2, consts::LOG2_E);
    (compute_reduced_expm1(r) + 1.0).scale(exponent.wrapping_add(offset))
}

/// `exp(x) * factor`, without an intermediate overflow or underflow. `x` must be within the saturation limit.
#[inline]
pub(crate) fn multiply_by_exp<D: Device>(factor: Float<D>, x: DoubleWord<D>) -> Float<D> {
    let (r, exponent) = reduce_argument(x.high, &LN_2, consts::LOG2_E);
    compute_reduced_expm1(r + x.low).mad(factor, factor).scale(exponent)
}

/// Limits `x` for [`multiply_by_exp`]. `x.low` may be a NaN if `x.high` is out of range.
#[inline]
pub(crate) fn clamp_exp_argument<D: Device>(x: DoubleWord<D>) -> DoubleWord<D> {
    let limit = get_saturation_limit();
    DoubleWord { high: x.high.clamp_magnitude(limit), low: x.low.replace_if(x.high.abs() > limit, 0.0) }
}

/// `(exp(x) - 1) / 2`, for an `x` whose exponential is normal or just overflows. The halving delays the overflow.
#[inline]
pub(crate) fn compute_half_expm1<D: Device>(x: Float<D>) -> Float<D> {
    let (r, exponent) = reduce_argument(x, &LN_2, consts::LOG2_E);
    let half_power = Float::power_of_two(exponent.wrapping_sub(1));
    compute_reduced_expm1(r).mad(half_power, half_power - 0.5)
}

/// `e^x`.
#[inline]
pub fn exp<D: Device>(x: Float<D>) -> Float<D> {
    compute_scaled_exp(x, 0)
}

/// `2^x`.
#[inline]
pub fn exp2<D: Device>(x: Float<D>) -> Float<D> {
    let x = x.clamp_magnitude(Float::per_format(160.0, 1100.0));
    let (whole, exponent) = x.round_product(1.0);
    (compute_reduced_expm1((x - whole) * consts::LN_2) + 1.0).scale(exponent)
}

/// `10^x`.
#[inline]
pub fn exp10<D: Device>(x: Float<D>) -> Float<D> {
    let (r, exponent) = reduce_argument(x.clamp_magnitude(Float::per_format(50.0, 330.0)), &LOG10_2, consts::LOG2_10);
    (compute_reduced_expm1(r * consts::LN_10) + 1.0).scale(exponent)
}

/// `e^x - 1`.
#[inline]
pub fn expm1<D: Device>(x: Float<D>) -> Float<D> {
    let half = compute_half_expm1(x.max(-40.0).min(Float::per_format(89.0, 710.0)));
    (half + half).replace_if(x.is_nan() | (x.abs() < Float::power_of_two(-Float::<D>::PRECISION)), x)
}

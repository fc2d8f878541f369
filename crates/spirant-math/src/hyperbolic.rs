//! Hyperbolic functions and their inverses.

use crate::constants::SINH;
use crate::exponential::{compute_half_expm1, compute_scaled_exp};
use crate::float::select;
use crate::logarithm::compute_offset_log1p;
use crate::{Device, Float};

/// Above this, 1 is negligible beside the square.
const LARGE_ARGUMENT: f64 = 1e9;

/// Returns `exp(|x|) / 2` and `exp(-|x|) / 2`. The second is inexact where it is negligible.
#[inline]
fn compute_half_exponentials<D: Device>(x: Float<D>) -> (Float<D>, Float<D>) {
    let growing = compute_scaled_exp(x.abs(), -1);
    (growing, Float::from(0.25).divide(growing.min(LARGE_ARGUMENT)))
}

/// Gives `magnitude` the sign of `x`, for an odd function whose derivative at 0 is 1.
#[inline]
fn extend_odd_function<D: Device>(x: Float<D>, magnitude: Float<D>) -> Float<D> {
    magnitude.xor_sign(x.high_word()).replace_if(x.is_tiny() | x.is_nan(), x)
}

/// The hyperbolic sine.
#[inline]
pub fn sinh<D: Device>(x: Float<D>) -> Float<D> {
    let (growing, decaying) = compute_half_exponentials(x);
    select(x.abs() < 1.0, SINH.evaluate_odd(x.abs()), growing - decaying).xor_sign(x.high_word())
}

/// The hyperbolic cosine.
#[inline]
pub fn cosh<D: Device>(x: Float<D>) -> Float<D> {
    let (growing, decaying) = compute_half_exponentials(x);
    growing + decaying
}

/// The hyperbolic tangent.
#[inline]
pub fn tanh<D: Device>(x: Float<D>) -> Float<D> {
    let half = compute_half_expm1((x.abs() * 2.0).min(40.0));
    extend_odd_function(x, half.divide(half + 1.0))
}

/// The inverse hyperbolic sine.
#[inline]
pub fn asinh<D: Device>(x: Float<D>) -> Float<D> {
    let (square, is_large) = (x * x, x.abs() > LARGE_ARGUMENT);
    let excess = square.divide((square + 1.0).sqrt() + 1.0);
    extend_odd_function(x, compute_offset_log1p(select(is_large, x.abs() - 1.0, x.abs() + excess), is_large.into()))
}

/// The inverse hyperbolic cosine.
#[inline]
pub fn acosh<D: Device>(x: Float<D>) -> Float<D> {
    let (excess, is_large) = (x - 1.0, x > LARGE_ARGUMENT);
    let root = excess.mad(excess, excess + excess).sqrt().replace_if(is_large, 0.0);
    compute_offset_log1p(excess + root, is_large.into()).replace_if(x < 1.0, f64::NAN)
}

/// The inverse hyperbolic tangent.
#[inline]
pub fn atanh<D: Device>(x: Float<D>) -> Float<D> {
    let magnitude = compute_offset_log1p((x.abs() * 2.0).divide(1.0 - x.abs()), 0) * 0.5;
    extend_odd_function(x, magnitude.replace_if(x.abs() == 1.0, f64::INFINITY).replace_if(x.abs() > 1.0, f64::NAN))
}

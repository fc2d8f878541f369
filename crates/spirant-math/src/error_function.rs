//! The error function and its complement.

use crate::constants::{ERF, ERFC};
use crate::double_word::DoubleWord;
use crate::exponential::multiply_by_exp;
use crate::{Device, Float};

/// `erfc(|x|)`, or 0 for a NaN.
#[inline]
fn compute_tail_probability<D: Device>(x: Float<D>) -> Float<D> {
    // The result underflows at this limit.
    let x = x.abs().min(Float::per_format(10.5, 27.5));
    let (denominator, estimate) = (x + 3.0, (x + 3.0).estimate_reciprocal());
    let reciprocal = (-denominator).mad(estimate, 1.0).mad(estimate, estimate);
    multiply_by_exp(ERFC.evaluate((x - 3.0) * reciprocal) * reciprocal, DoubleWord::from_product(-x, x))
}

/// The error function.
#[inline]
pub fn erf<D: Device>(x: Float<D>) -> Float<D> {
    if x.abs() >= 1.0 {
        return (1.0 - compute_tail_probability(x)).xor_sign(x.high_word());
    }
    // The product of `x` and the polynomial alone could be flushed.
    x * (ERF.evaluate(x * x) + 1.0)
}

/// `1 - erf(x)`.
#[inline]
pub fn erfc<D: Device>(x: Float<D>) -> Float<D> {
    let tail = compute_tail_probability(x);
    let is_regular = x.abs() > Float::power_of_two(-Float::<D>::PRECISION);
    tail.replace_if(x < 0.0, 2.0 - tail).replace_if(!is_regular, 1.0 - x)
}

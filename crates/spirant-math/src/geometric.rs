//! Euclidean lengths and directions, without overflow or underflow in the sum of squares.

use crate::float::{repeat, select};
use crate::{Device, Float};

#[inline]
fn find_max_magnitude<D: Device, const N: usize>(lanes: [Float<D>; N]) -> Float<D> {
    let mut max = lanes[0].abs();
    repeat(N - 1, |index| max = max.max(lanes[index + 1].abs()));
    max
}

/// Returns the exponent of a factor that brings the square of `max_magnitude` well into the normal range.
#[inline]
fn choose_scale_exponent<D: Device>(max_magnitude: Float<D>) -> i32 {
    let bias = Float::<D>::BIAS;
    let is_large = max_magnitude > Float::power_of_two(bias / 3);
    let is_small = max_magnitude < Float::power_of_two(-bias / 3);
    select(is_large, -bias * 3 / 5, select(is_small, bias * 4 / 5, 0))
}

#[inline]
fn sum_squares<D: Device, const N: usize>(lanes: [Float<D>; N], scale: impl Fn(Float<D>) -> Float<D>) -> Float<D> {
    let first = scale(lanes[0]);
    let mut sum = first * first;
    repeat(N - 1, |index| {
        let lane = scale(lanes[index + 1]);
        sum = lane.mad(lane, sum);
    });
    sum
}

/// The length of a vector. It is infinite if a lane is, even beside a NaN.
#[inline]
pub fn length<D: Device, const N: usize>(lanes: [Float<D>; N]) -> Float<D> {
    let max_magnitude = find_max_magnitude(lanes);
    let exponent = choose_scale_exponent(max_magnitude);
    let root = sum_squares(lanes, |lane| lane * Float::power_of_two(exponent)).sqrt();
    (root * Float::power_of_two(-exponent)).replace_if(max_magnitude == f64::INFINITY, f64::INFINITY)
}

/// Divides `lane`, which is one of `lanes`, by their length. Infinite lanes count as equal, and zeros stay.
#[inline]
pub fn normalize<D: Device, const N: usize>(lane: Float<D>, lanes: [Float<D>; N]) -> Float<D> {
    let max_magnitude = find_max_magnitude(lanes);
    let is_infinite = max_magnitude == f64::INFINITY;
    let factor = Float::power_of_two(choose_scale_exponent(max_magnitude)).replace_if(is_infinite, 0.0);
    let scale =
        |x: Float<D>| (x * factor).replace_if(x.abs() == f64::INFINITY, Float::from(1.0).xor_sign(x.high_word()));
    let sum = sum_squares(lanes, scale);
    let estimate = sum.estimate_rsqrt();
    let reciprocal = (sum * estimate * -0.5).mad(estimate, 0.5).mad(estimate, estimate);
    // A small lane could underflow if it were scaled down first.
    let is_scaled_down = (factor < 1.0) & !is_infinite;
    select(is_scaled_down, lane * reciprocal * factor, scale(lane) * reciprocal)
        .replace_if(sum == 0.0, scale(lane))
        .replace_if(sum.is_nan(), sum)
}

/// `sqrt(x^2 + y^2)`.
#[inline]
pub fn hypot<D: Device>(x: Float<D>, y: Float<D>) -> Float<D> {
    length([x, y])
}

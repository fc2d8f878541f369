//! Checks a unary `float` function for all 2^32 operands.
//!
//! The reference costs much more than the function. So it is interpolated across each batch of consecutive floats, and
//! evaluated only for results that may be worse than the worst so far.

use crate::model::{BATCH_SIZE, Implementation};
use crate::support::error::ErrorRecord;
use crate::support::format::Format;
use crate::support::functions::{EXACT, Function};
use std::array;
use std::thread;

const BATCH_COUNT: usize = (1 << 32) / BATCH_SIZE;
/// An odd multiplier, which permutes the batches, so that each thread has the same mix and finds large errors early.
const BATCH_PERMUTATION: usize = 0x9e_3779;
/// The largest error of the interpolation at its test points, relative to the value.
const INTERPOLATION_TOLERANCE: f64 = 1e-10;
/// The amount in ULPs by which the reported error may be too low.
const ERROR_RESOLUTION: f64 = 0.002;

/// Returns the reference for each of `operands`: from a parabola if that matches at two further points.
fn estimate_references(function: &Function, operands: &[f64; BATCH_SIZE]) -> [f64; BATCH_SIZE] {
    let compute = |index: usize| (function.reference)([operands[index], 1.0, 1.0], Format::Float);
    let ([first, middle, last], probes) = ([0, 127, 254].map(compute), [53, 202].map(|index| (index, compute(index))));
    if [middle, last, probes[0].1, probes[1].1].iter().all(|value| value.to_bits() == first.to_bits()) {
        return [first; BATCH_SIZE];
    }
    let (slope, curvature) = ((middle - first) / 127.0, (last - 2.0 * middle + first) / (2.0 * 127.0 * 127.0));
    let estimates: [f64; BATCH_SIZE] = array::from_fn(|index| {
        let position = f64::from(index as i32);
        first + position * (slope + (position - 127.0) * curvature)
    });
    let tolerance = INTERPOLATION_TOLERANCE * first.abs().min(last.abs());
    let is_smooth =
        first * last > 0.0 && probes.iter().all(|&(index, value)| (estimates[index] - value).abs() < tolerance);
    if is_smooth { estimates } else { array::from_fn(compute) }
}

/// Whether `actual` is certainly within `max_error` ULPs of `estimate`, or is its special value.
#[inline]
fn is_within(actual: f64, estimate: f64, max_error: f64, flushes: bool) -> bool {
    let min_normal = f64::from(f32::MIN_POSITIVE);
    let ulp = f64::from_bits(estimate.to_bits() & f64::INFINITY.to_bits()).max(min_normal) * f64::from(f32::EPSILON);
    let has_same_sign = actual.is_sign_negative() == estimate.is_sign_negative();
    let is_close = ((actual - estimate).abs() <= max_error * ulp) & estimate.is_finite();
    let is_saturated = actual.is_infinite() & (estimate.abs() > f64::from(f32::MAX) * 1.001)
        | flushes & (actual == 0.0) & (estimate.abs() < min_normal);
    has_same_sign & (is_close | is_saturated) | actual.is_nan() & estimate.is_nan()
}

/// Checks every `stride`th batch, from the batch `start`.
fn sweep_batches(
    function: &'static Function,
    implementation: Implementation,
    start: usize,
    stride: usize,
) -> ErrorRecord {
    let mut record = ErrorRecord::new(function, Format::Float, implementation.flushes);
    let is_exact = function.limits[Format::Float as usize] == EXACT;
    let (mut operands, mut results) = ([[1.0; BATCH_SIZE]; 3], [0.0; BATCH_SIZE]);
    for batch in (start..BATCH_COUNT).step_by(stride) {
        let first = (batch.wrapping_mul(BATCH_PERMUTATION) % BATCH_COUNT * BATCH_SIZE) as u32;
        operands[0] = array::from_fn(|index| f32::from_bits(first + index as u32).into());
        let estimates = estimate_references(function, &operands[0]);
        (implementation.compute_batch)(&operands, &mut results);
        let max_error = if is_exact { 0.5 - ERROR_RESOLUTION } else { record.max_error + ERROR_RESOLUTION };
        let is_accepted = |index: usize| is_within(results[index], estimates[index], max_error, implementation.flushes);
        if !(0..BATCH_SIZE).fold(true, |all, index| all & is_accepted(index)) {
            for index in (0..BATCH_SIZE).filter(|&index| !is_accepted(index)) {
                record.add_result([operands[0][index], 1.0, 1.0], results[index]);
            }
        }
    }
    record
}

/// Returns the worst result among one in `stride` of all floats.
pub fn sweep_floats(function: &'static Function, implementation: Implementation, stride: usize) -> ErrorRecord {
    let thread_count = thread::available_parallelism().map_or(1, usize::from);
    let mut record = ErrorRecord::new(function, Format::Float, implementation.flushes);
    thread::scope(|scope| {
        let sweep =
            |index| scope.spawn(move || sweep_batches(function, implementation, index * stride, thread_count * stride));
        let threads: Vec<_> = (0..thread_count).map(sweep).collect();
        threads.into_iter().for_each(|thread| record.merge(thread.join().expect("a sweep panicked")));
    });
    record
}

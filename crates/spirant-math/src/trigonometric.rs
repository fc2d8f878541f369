//! Sine, cosine and tangent, of radians and of multiples of pi.

use crate::constants::{COS, HALF_PI, QUARTER_PI, SIN, TAN, TWO_OVER_PI};
use crate::float::{Bits, repeat, select, select_pair};
use crate::{Device, Float, Format, Word};
use core::f64::consts;

/// The angle `quadrant * pi / 2 + remainder`, with `|remainder| <= 0.8`. Only two bits of `quadrant` matter.
#[derive(Clone, Copy)]
struct Angle<D: Device> {
    remainder: Float<D>,
    quadrant: i32,
}

impl<D: Device> Angle<D> {
    /// Reduces `|x|`, by Cody and Waite's method unless it is large.
    #[inline]
    fn from_radians(x: Float<D>) -> Self {
        let magnitude = x.abs();
        if magnitude > Float::per_format(65536.0, 1e12) {
            return Self::from_large_radians(magnitude);
        }
        let (multiple, quadrant) = magnitude.round_product(consts::FRAC_2_PI);
        let remainder = multiple.mad_accurately(-HALF_PI.get(0), magnitude);
        let remainder = multiple.mad_accurately(-HALF_PI.get(1), remainder);
        Self { remainder: multiple.mad(-HALF_PI.get::<D>(2), remainder), quadrant }
    }

    /// Payne and Hanek's method: multiplies the significand by the three words of `2 / pi` that affect the result.
    #[inline]
    fn from_large_radians(x: Float<D>) -> Self {
        let (width, unit) = (Bits::<D>::BITS, Bits::<D>::ONE << Float::<D>::FRACTION_BITS);
        let significand = x.to_bits() & (unit - Word::ONE) | unit;
        let [first, second, third] = extract_two_over_pi::<D>((x.exponent() - Float::<D>::PRECISION + 63) as u32);
        let (_, carry) = significand.carrying_mul(third, Word::ZERO);
        let (low, carry) = significand.carrying_mul(second, carry);
        let high = significand.wrapping_mul(first).wrapping_add(carry);

        // Two integral bits precede the fraction. A fraction of 1/2 or more is negative, in the next quadrant.
        let top_bits = (high >> (width - 32)).low_bits() as i32;
        let (high, low) = (shift_pair_left(high, low, 2), low << 2);
        let (high, low) = select_pair(top_bits << 2 < 0, (!high, !low), (high, low));
        // No float is so close to a multiple of `pi / 2` that `high` is 0.
        let zero_count = high.leading_zeros() % width;
        let quarter_pi = Word::truncate(QUARTER_PI >> (64 - width));
        let (_, product) = shift_pair_left(high, low, zero_count).carrying_mul(quarter_pi, Word::ZERO);
        let remainder = Float(D::Value::from_word(product)) * Float::<D>::power_of_two(1 - (width + zero_count) as i32);
        let remainder = remainder.xor_sign(top_bits << 2).replace_if(x == f64::INFINITY, f64::NAN);
        Self { remainder, quadrant: ((top_bits >> 29) + 1) >> 1 }
    }

    /// Reduces `|x| * pi`. The reduction of `x` is exact.
    #[inline]
    fn from_half_turns(x: Float<D>) -> Self {
        let wrapped = (x.abs() * 0.5).floor().mad(-2.0, x.abs());
        let (multiple, quadrant) = wrapped.round_product(2.0);
        Self { remainder: multiple.mad(-0.5, wrapped) * consts::PI, quadrant }
    }

    /// The sine of the angle plus `quadrant_offset * pi / 2`.
    #[inline]
    fn compute_sine(self, quadrant_offset: i32) -> Float<D> {
        let (square, quadrant) = (self.remainder * self.remainder, self.quadrant.wrapping_add(quadrant_offset));
        let (sine, cosine) = (SIN.evaluate_odd(self.remainder), COS.evaluate(square).mad(square, 1.0));
        select(quadrant & 1 == 0, sine, cosine).xor_sign(quadrant << 30)
    }

    #[inline]
    fn compute_tangent(self) -> Float<D> {
        let tangent = TAN.evaluate_odd(self.remainder);
        tangent.replace_if(self.quadrant & 1 != 0, Float::from(-1.0).divide_signed(tangent))
    }
}

/// Returns the high word of `(high, low) << amount`. `amount` must be less than the width.
#[inline]
fn shift_pair_left<W: Word>(high: W, low: W, amount: u32) -> W {
    high << amount | low >> 1 >> (W::BITS - 1 - amount)
}

/// Returns three words of [`TWO_OVER_PI`], from the bit at `position`. A shifter of selects needs no table in memory.
#[inline]
fn extract_two_over_pi<D: Device>(position: u32) -> [Bits<D>; 3] {
    let width = Bits::<D>::BITS;
    let mut words = [Bits::<D>::ZERO; TWO_OVER_PI.len()];
    repeat(words.len(), |index| {
        let (table, start) = (&TWO_OVER_PI, index as u32 * width);
        words[index] = Word::truncate(table[start as usize / 64] >> (64 - width - start % 64));
    });
    let stage_count = if Float::<D>::IS_DOUBLE { 5 } else { 3 };
    repeat(stage_count, |stage| {
        let distance = 1 << (stage_count - 1 - stage);
        let is_shifted = (position / width) & distance as u32 != 0;
        repeat(words.len() - distance, |index| {
            words[index] = select(is_shifted, words[index + distance], words[index])
        });
    });
    let extract = |index: usize| shift_pair_left(words[index], words[index + 1], position % width);
    [extract(0), extract(1), extract(2)]
}

/// The sine.
#[inline]
pub fn sin<D: Device>(x: Float<D>) -> Float<D> {
    Angle::from_radians(x).compute_sine(0).xor_sign(x.high_word())
}

/// The cosine.
#[inline]
pub fn cos<D: Device>(x: Float<D>) -> Float<D> {
    Angle::from_radians(x).compute_sine(1)
}

/// The sine in the low half and the cosine in the high half, from one reduction.
#[inline]
pub fn sincos<D: Device<Value = f32>>(x: Float<D>) -> u64 {
    let angle = Angle::from_radians(x);
    u64::from(angle.compute_sine(0).xor_sign(x.high_word()).to_bits())
        | u64::from(angle.compute_sine(1).to_bits()) << 32
}

/// The tangent.
#[inline]
pub fn tan<D: Device>(x: Float<D>) -> Float<D> {
    Angle::from_radians(x).compute_tangent().xor_sign(x.high_word())
}

/// Replaces -0 by +0.
#[inline]
fn clear_sign_of_zero<D: Device>(x: Float<D>) -> Float<D> {
    x.replace_if(x == 0.0, x.abs())
}

/// `sin(pi x)`.
#[inline]
pub fn sinpi<D: Device>(x: Float<D>) -> Float<D> {
    clear_sign_of_zero(Angle::from_half_turns(x).compute_sine(0)).xor_sign(x.high_word())
}

/// `cos(pi x)`.
#[inline]
pub fn cospi<D: Device>(x: Float<D>) -> Float<D> {
    clear_sign_of_zero(Angle::from_half_turns(x).compute_sine(1))
}

/// `tan(pi x)`.
#[inline]
pub fn tanpi<D: Device>(x: Float<D>) -> Float<D> {
    let angle = Angle::from_half_turns(x);
    let special =
        Float::<D>::from(0.0).replace_if(angle.quadrant & 1 != 0, f64::INFINITY).xor_sign(angle.quadrant << 30);
    angle.compute_tangent().replace_if(angle.remainder == 0.0, special).xor_sign(x.high_word())
}

//! Operations whose result is exact or correctly rounded, for subnormals too.
//!
//! They work on integer significands. If the device fuses, division and square root first try a shorter method: they
//! correct an estimate by a lower and an upper bound of its error, and accept the result if both round alike.

use crate::float::{Bits, select, select_pair};
use crate::{Device, Float, Word};

/// The fields of a float.
#[derive(Clone, Copy)]
struct Fields<D: Device> {
    /// Negative if the float is.
    sign: i32,
    /// The encoding without the sign.
    magnitude: Bits<D>,
    /// Unbiased.
    exponent: i32,
    /// The leading one is just above the fraction bits, even for a subnormal or a zero.
    significand: Bits<D>,
}

/// The leading one of a significand.
#[inline]
fn get_unit<D: Device>() -> Bits<D> {
    Bits::<D>::ONE << Float::<D>::FRACTION_BITS
}

#[inline]
fn get_infinity<D: Device>() -> Bits<D> {
    Float::<D>::from(f64::INFINITY).to_bits()
}

impl<D: Device> Fields<D> {
    #[inline]
    fn new(x: Float<D>) -> Self {
        let magnitude = x.clear_sign().to_bits();
        let shift = magnitude.leading_zeros().saturating_sub(get_unit::<D>().leading_zeros());
        let normal = magnitude << shift;
        Self {
            sign: x.high_word(),
            magnitude,
            exponent: Float::<D>::from_bits(normal).exponent() - shift as i32,
            significand: normal & (get_unit::<D>() - Word::ONE) | get_unit::<D>(),
        }
    }

    #[inline]
    fn is_finite_nonzero(self) -> bool {
        self.magnitude.wrapping_sub(Word::ONE) < get_infinity::<D>() - Word::ONE
    }

    /// The significand as a float, times `2^exponent`.
    #[inline]
    fn get_scaled_significand(self, exponent: u32) -> Float<D> {
        Float::from_bits(Float::<D>::power_of_two(exponent as i32 - 1).to_bits() + self.significand)
    }

    /// Replaces a finite nonzero value by 1 with its sign, which gives the same result beside a zero, infinity or NaN.
    #[inline]
    fn replace_finite_by_one(self) -> Float<D> {
        Float::<D>::from_bits(self.magnitude).replace_if(self.is_finite_nonzero(), 1.0).xor_sign(self.sign)
    }
}

/// The integer significand of `x` in `1..=2`.
#[inline]
fn extract_significand<D: Device>(x: Float<D>) -> Bits<D> {
    x.to_bits().wrapping_sub(Float::<D>::from(0.5).to_bits())
}

#[inline]
fn is_negative<W: Word>(word: W) -> bool {
    word > !W::ZERO >> 1
}

/// Shifts right by `amount`, clamped to the width, and sets the lowest bit if a one was discarded.
#[inline]
fn shift_right_sticky<W: Word>(value: W, amount: i32) -> W {
    let amount = select(amount < 0, 0, select(amount < W::BITS as i32, amount as u32, W::BITS - 1));
    value >> amount | W::from(value >> amount << amount != value)
}

/// Rounds to nearest even. `significand` is normalized, with a guard bit and a sticky bit below the fraction.
#[inline]
fn round_fields<D: Device>(sign: i32, exponent: i32, significand: Bits<D>) -> Float<D> {
    // The leading one adds 1 to this exponent field, and so does a carry from rounding.
    let (field, max_field) = (exponent + Float::<D>::BIAS - 1, 2 * Float::<D>::BIAS);
    let significand = shift_right_sticky(significand, -field);
    let rounded = (significand + Word::ONE + (significand >> 2 & Word::ONE)) >> 2;
    let magnitude =
        (Bits::<D>::from(select(field < 0, 0, field as u32)) << Float::<D>::FRACTION_BITS).wrapping_add(rounded);
    Float::from_bits(select(field < max_field, magnitude, get_infinity::<D>())).xor_sign(sign)
}

/// Rounds `significand * 2^exponent`. `significand` must not be 0.
#[inline]
fn normalize_and_round<D: Device>(sign: i32, exponent: i32, significand: Bits<D>) -> Float<D> {
    let (width, zero_count) = (Bits::<D>::BITS as i32, significand.leading_zeros() % Bits::<D>::BITS);
    let shortened = shift_right_sticky(significand << zero_count, width - 2 - Float::<D>::PRECISION);
    round_fields(sign, exponent + width - 1 - zero_count as i32, shortened)
}

/// Returns `estimate + residual * slope`, and whether any `slope` within 16 ULP gives the same rounded result.
#[inline]
fn correct_estimate<D: Device>(estimate: Float<D>, residual: Float<D>, slope: Float<D>) -> (Float<D>, bool) {
    let margin = Float::<D>::power_of_two(4 - Float::<D>::PRECISION);
    let result = residual.mad(slope * (1.0 - margin), estimate);
    (result, result == residual.mad(slope * (1.0 + margin), estimate))
}

/// The smallest magnitude for which a residual cannot underflow.
#[inline]
fn get_min_operand<D: Device>() -> Float<D> {
    Float::power_of_two(2 * Float::<D>::PRECISION + 2 - Float::<D>::BIAS)
}

/// `a / b`.
#[inline]
pub fn divide<D: Device>(a: Float<D>, b: Float<D>) -> Float<D> {
    if D::FUSES_MAD {
        let reciprocal = b.estimate_signed_reciprocal();
        let estimate = a * reciprocal;
        let (quotient, is_certain) = correct_estimate(estimate, (-estimate).mad(b, a), reciprocal);
        let is_large = |x: Float<D>| x.abs() > get_min_operand();
        if is_certain
            & is_large(a)
            & is_large(b)
            & is_large(estimate)
            & (b.abs() < Float::power_of_two(Float::<D>::BIAS - 2))
        {
            return quotient;
        }
    }
    divide_significands(a, b)
}

#[inline]
fn divide_significands<D: Device>(a: Float<D>, b: Float<D>) -> Float<D> {
    let (a, b) = (Fields::new(a), Fields::new(b));
    let shift = u32::from(a.significand < b.significand);
    let estimate = extract_significand(a.get_scaled_significand(shift).divide(b.get_scaled_significand(0)));
    // The remainder is small, so wrapping arithmetic computes it exactly.
    let remainder =
        (a.significand << shift << Float::<D>::FRACTION_BITS).wrapping_sub(estimate.wrapping_mul(b.significand));
    let rounded_up = (estimate - Word::ONE, remainder.wrapping_add(b.significand));
    let (quotient, remainder) = select_pair(is_negative(remainder), rounded_up, (estimate, remainder));
    let significand = append_rounding_bits(quotient, remainder, b.significand >> 1);
    let regular = round_fields(a.sign ^ b.sign, a.exponent - b.exponent - shift as i32, significand);

    let is_infinite = (a.magnitude == get_infinity::<D>()) | (b.magnitude == Word::ZERO);
    let is_invalid =
        (a.magnitude == b.magnitude) | (a.magnitude > get_infinity::<D>()) | (b.magnitude > get_infinity::<D>());
    let special = Float::<D>::from(0.0).replace_if(is_infinite, f64::INFINITY).xor_sign(a.sign ^ b.sign);
    select(a.is_finite_nonzero() & b.is_finite_nonzero(), regular, special.replace_if(is_invalid, f64::NAN))
}

/// Appends the guard bit and the sticky bit. The exact result is never a midpoint.
#[inline]
fn append_rounding_bits<W: Word>(truncated: W, remainder: W, max_lower_remainder: W) -> W {
    truncated << 2 | W::from(remainder > max_lower_remainder) << 1 | W::from(remainder != W::ZERO)
}

/// The square root.
#[inline]
pub fn sqrt<D: Device>(x: Float<D>) -> Float<D> {
    if D::FUSES_MAD {
        let reciprocal = x.estimate_rsqrt();
        let estimate = x * reciprocal;
        let (root, is_certain) = correct_estimate(estimate, (-estimate).mad(estimate, x), reciprocal * 0.5);
        if is_certain & (x > get_min_operand()) {
            return root;
        }
    }
    compute_significand_root(x)
}

#[inline]
fn compute_significand_root<D: Device>(x: Float<D>) -> Float<D> {
    let fields = Fields::new(x);
    let shift = fields.exponent as u32 & 1;
    let estimate = extract_significand(fields.get_scaled_significand(shift).sqrt());
    let remainder =
        (fields.significand << shift << Float::<D>::FRACTION_BITS).wrapping_sub(estimate.wrapping_mul(estimate));
    let rounded_up = (estimate - Word::ONE, remainder.wrapping_add(estimate + estimate - Word::ONE));
    let (root, remainder) = select_pair(is_negative(remainder), rounded_up, (estimate, remainder));
    let regular = round_fields(0, fields.exponent >> 1, append_rounding_bits(root, remainder, root));
    let is_invalid = (fields.sign < 0) & (fields.magnitude != Word::ZERO);
    select(fields.is_finite_nonzero(), regular, x).replace_if(is_invalid, f64::NAN)
}

/// `a * b + c`, for a device that does not fuse. The sum is computed in two words.
#[inline]
pub fn fma<D: Device>(a: Float<D>, b: Float<D>, c: Float<D>) -> Float<D> {
    let (x, y, z, width) = (Fields::new(a), Fields::new(b), Fields::new(c), Bits::<D>::BITS);
    let is_product_regular = x.is_finite_nonzero() & y.is_finite_nonzero();
    if !is_product_regular | (z.magnitude >= get_infinity::<D>()) {
        let product = x.replace_finite_by_one() * y.replace_finite_by_one();
        // Mesa 25.0 removes an addition of the constant +0, so the sum of two zeros is computed on their bits.
        let addend = select(z.magnitude == Word::ZERO, Float::from_bits(product.to_bits() & c.to_bits()), c);
        return (product + c).replace_if((product == 0.0) & (z.magnitude < get_infinity::<D>()), addend);
    }
    // In both terms, bit `width - 4` of the high word has the weight of the exponent.
    let shift = width - 2 - Float::<D>::FRACTION_BITS;
    let (low, high) = (x.significand << shift).carrying_mul(y.significand << shift, Word::ZERO);
    let (product_sign, product_exponent) = (x.sign ^ y.sign, x.exponent + y.exponent);
    let no_addend = (Word::ZERO, product_exponent);
    let (addend, addend_exponent) =
        select_pair(z.is_finite_nonzero(), (z.significand << (shift - 2), z.exponent), no_addend);
    let exponent = select(product_exponent > addend_exponent, product_exponent, addend_exponent);
    let product = WordPair { high, low }.shift_right_sticky(exponent - product_exponent);
    let addend = WordPair { high: addend, low: Word::ZERO }.shift_right_sticky(exponent - addend_exponent);

    let sum = product.add(addend.negate_if(product_sign ^ z.sign < 0));
    let (sign, sum) = (select(is_negative(sum.high), z.sign, product_sign), sum.negate_if(is_negative(sum.high)));
    let excess_bits = width - sum.high.leading_zeros();
    let significand = sum.shift_right_sticky(excess_bits as i32).low;
    let rounded = normalize_and_round(sign, exponent + (excess_bits + 4) as i32 - 2 * width as i32, significand);
    rounded.replace_if(significand == Word::ZERO, 0.0)
}

/// An integer of two words.
#[derive(Clone, Copy)]
struct WordPair<W> {
    high: W,
    low: W,
}

impl<W: Word> WordPair<W> {
    #[inline]
    fn add(self, other: Self) -> Self {
        let low = self.low.wrapping_add(other.low);
        Self { high: self.high.wrapping_add(other.high).wrapping_add((low < other.low).into()), low }
    }

    #[inline]
    fn negate_if(self, condition: bool) -> Self {
        let (high, low) = select_pair(condition, (!self.high, !self.low), (self.high, self.low));
        Self { high, low }.add(Self { high: W::ZERO, low: condition.into() })
    }

    /// As [`shift_right_sticky`]. `amount` must not be negative.
    #[inline]
    fn shift_right_sticky(self, amount: i32) -> Self {
        let bits = amount as u32 % W::BITS;
        let low = shift_right_sticky(self.low, amount) | self.high << 1 << (W::BITS - 1 - bits);
        let far = shift_right_sticky(self.high, amount - W::BITS as i32) | W::from(self.low != W::ZERO);
        let (high, low) = select_pair(amount < W::BITS as i32, (self.high >> bits, low), (W::ZERO, far));
        Self { high, low }
    }
}

/// `a * b + c` for `half` operands, rounded to odd, so that a conversion to `half` gives the fused result.
#[inline]
pub fn fma_half<D: Device<Value = f32>>(a: Float<D>, b: Float<D>, c: Float<D>) -> Float<D> {
    let (product, sum) = (a * b, a * b + c);
    let error = select(product.abs() > c.abs(), c - (sum - product), product - (sum - c));
    let truncated = sum.to_bits().wrapping_sub(u32::from(error.high_word() ^ sum.high_word() < 0));
    sum.replace_if(error.abs() > 0.0, Float::from_bits(truncated | 1))
}

/// Divides `x` by `y`. Returns the remainder, and the low 7 bits of the quotient with its sign. The quotient is
/// rounded toward zero, or to nearest even if `rounds_to_nearest`.
#[inline]
fn divide_with_remainder<D: Device>(x: Float<D>, y: Float<D>, rounds_to_nearest: bool) -> (Float<D>, i32) {
    let (a, b) = (Fields::new(x), Fields::new(y));
    // The unit is half of the last bit of `y`, because a smaller `x` may round up to `y`.
    let mut distance = a.exponent - b.exponent + 1;
    if !(a.is_finite_nonzero() & b.is_finite_nonzero()) | (distance < 0) {
        let is_valid =
            (a.magnitude < get_infinity::<D>()) & (b.magnitude.wrapping_sub(Word::ONE) < get_infinity::<D>());
        return (x.replace_if(!is_valid, f64::NAN), 0);
    }
    let (divisor, max_step) = (b.significand << 1, Bits::<D>::BITS as i32 - Float::<D>::PRECISION - 1);
    let (mut remainder, mut quotient) = (a.significand, 0u32);
    while distance > 0 {
        let step = select(distance < max_step, distance, max_step) as u32;
        let digit = (remainder << step).divide(divisor);
        remainder = (remainder << step) - digit.wrapping_mul(divisor);
        quotient = quotient << step | digit.low_bits();
        distance -= max_step;
    }
    let rounds_up = rounds_to_nearest & (remainder + (quotient & 1).into() > b.significand);
    let (remainder, sign) = select_pair(rounds_up, (divisor - remainder, !a.sign), (remainder, a.sign));
    let quotient = (quotient.wrapping_add(rounds_up.into()) & 0x7f) as i32;
    let result = normalize_and_round(sign, b.exponent - Float::<D>::PRECISION, remainder);
    let zero = Float::<D>::from(0.0).xor_sign(a.sign);
    (result.replace_if(remainder == Word::ZERO, zero), select(a.sign ^ b.sign < 0, -quotient, quotient))
}

/// The remainder of a quotient that is rounded toward zero.
#[inline]
pub fn fmod<D: Device>(x: Float<D>, y: Float<D>) -> Float<D> {
    divide_with_remainder(x, y, false).0
}

/// The remainder of a quotient that is rounded to nearest even.
#[inline]
pub fn remainder<D: Device>(x: Float<D>, y: Float<D>) -> Float<D> {
    divide_with_remainder(x, y, true).0
}

/// The sign and the low 7 bits of the quotient of [`remainder`], which `remquo` stores.
#[inline]
pub fn remquo_quotient<D: Device>(x: Float<D>, y: Float<D>) -> i32 {
    divide_with_remainder(x, y, true).1
}

/// `x * 2^n`.
#[inline]
pub fn ldexp<D: Device>(x: Float<D>, n: i32) -> Float<D> {
    /// Scaling by more than this takes every float to zero or infinity.
    const MAX_EXPONENT: i32 = 1 << 12;
    let (fields, n) =
        (Fields::new(x), select(n < -MAX_EXPONENT, -MAX_EXPONENT, select(n > MAX_EXPONENT, MAX_EXPONENT, n)));
    select(fields.is_finite_nonzero(), round_fields(fields.sign, fields.exponent + n, fields.significand << 2), x)
}

/// The exponent of `x`: `i32::MIN` for 0, and `i32::MAX` for an infinity or a NaN.
#[inline]
pub fn ilogb<D: Device>(x: Float<D>) -> i32 {
    let fields = Fields::new(x);
    select(fields.is_finite_nonzero(), fields.exponent, select(fields.magnitude == Word::ZERO, i32::MIN, i32::MAX))
}

/// The exponent of `x`, as a float.
#[inline]
pub fn logb<D: Device>(x: Float<D>) -> Float<D> {
    let fields = Fields::new(x);
    let special = x.abs().replace_if(fields.magnitude == Word::ZERO, f64::NEG_INFINITY);
    select(fields.is_finite_nonzero(), Float::from_i32(fields.exponent), special)
}

//! A float on a device, with operators that also take `f64` literals.
//!
//! There is no `/`: see [`crate::reciprocal`]. Conditions use `&`, `|` and [`select`] where a branch is not intended.

use crate::device::{Device, Format, Word};
use core::cmp::Ordering;
pub(crate) use core::hint::select_unpredictable as select;
use core::ops::{Add, Mul, Neg, Sub};

/// A value whose arithmetic is that of the device `D`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Float<D: Device>(pub D::Value);

pub(crate) type Bits<D> = <<D as Device>::Value as Format>::Bits;

/// [`select`] for each member. A select of a whole aggregate would be translated to a branch.
#[inline]
pub(crate) fn select_pair<A, B>(condition: bool, if_true: (A, B), if_false: (A, B)) -> (A, B) {
    (select(condition, if_true.0, if_false.0), select(condition, if_true.1, if_false.1))
}

/// Calls `body` for each index below the constant `count`. The passes of the build script unroll this loop, but not one
/// over an iterator.
#[inline(always)]
pub(crate) fn repeat(count: usize, mut body: impl FnMut(usize)) {
    let mut index = 0;
    while index < count {
        body(index);
        index += 1;
    }
}

/// The coefficients of a polynomial, or the terms of a sum, for each format.
pub(crate) struct Terms {
    pub single: &'static [f64],
    pub double: &'static [f64],
}

impl Terms {
    #[inline]
    fn as_slice<D: Device>(&self) -> &'static [f64] {
        if Float::<D>::IS_DOUBLE { self.double } else { self.single }
    }

    #[inline]
    pub fn get<D: Device>(&self, index: usize) -> Float<D> {
        self.as_slice::<D>()[index].into()
    }

    /// Evaluates the polynomial at `x`, by Horner's rule.
    #[inline]
    pub fn evaluate<D: Device>(&self, x: Float<D>) -> Float<D> {
        let last = self.as_slice::<D>().len() - 1;
        let mut sum = self.get(last);
        repeat(last, |step| sum = sum.mad(x, self.get(last - 1 - step)));
        sum
    }

    /// Returns `x + x^3 P(x^2)`.
    #[inline]
    pub fn evaluate_odd<D: Device>(&self, x: Float<D>) -> Float<D> {
        let square = x * x;
        (self.evaluate(square) * square).mad(x, x)
    }
}

impl<D: Device> Float<D> {
    pub(crate) const FRACTION_BITS: u32 = D::Value::FRACTION_BITS;
    pub(crate) const PRECISION: i32 = Self::FRACTION_BITS as i32 + 1;
    pub(crate) const BIAS: i32 = D::Value::BIAS;
    pub(crate) const IS_DOUBLE: bool = Bits::<D>::BITS == 64;
    /// The position of the exponent in the [high word](Self::high_word).
    pub(crate) const EXPONENT_SHIFT: u32 = Self::FRACTION_BITS % 32;

    /// Returns the constant for this format.
    #[inline]
    pub(crate) fn per_format(single: f64, double: f64) -> Self {
        if Self::IS_DOUBLE { double } else { single }.into()
    }

    #[inline]
    pub(crate) fn to_bits(self) -> Bits<D> {
        self.0.to_bits()
    }

    #[inline]
    pub(crate) fn from_bits(bits: Bits<D>) -> Self {
        Self(D::Value::from_bits(bits))
    }

    #[inline]
    pub(crate) fn from_i32(value: i32) -> Self {
        Self(D::Value::from_i32(value))
    }

    /// The 32 bits that have the sign and the exponent.
    #[inline]
    pub(crate) fn high_word(self) -> i32 {
        (self.to_bits() >> (Bits::<D>::BITS - 32)).low_bits() as i32
    }

    #[inline]
    pub(crate) fn widen_high_word(word: i32) -> Bits<D> {
        Bits::<D>::from(word as u32) << (Bits::<D>::BITS - 32)
    }

    /// Returns `2^exponent`, which must be normal. Only the low 9 or 12 bits of `exponent` matter.
    #[inline]
    pub(crate) fn power_of_two(exponent: i32) -> Self {
        Self::from_bits(Self::widen_high_word(exponent.wrapping_add(Self::BIAS) << Self::EXPONENT_SHIFT))
    }

    /// The unbiased exponent field.
    #[inline]
    pub(crate) fn exponent(self) -> i32 {
        ((self.high_word() & i32::MAX) >> Self::EXPONENT_SHIFT) - Self::BIAS
    }

    /// Divides by `2^exponent`. The operand and the result must be normal.
    #[inline]
    pub(crate) fn subtract_exponent(self, exponent: i32) -> Self {
        Self::from_bits(self.to_bits().wrapping_sub(Self::widen_high_word(exponent << Self::EXPONENT_SHIFT)))
    }

    /// Multiplies by `2^exponent` in two steps, so that the result may be subnormal or overflow.
    #[inline]
    pub(crate) fn scale(self, exponent: i32) -> Self {
        let half = exponent >> 1;
        self * Self::power_of_two(half) * Self::power_of_two(exponent - half)
    }

    /// Scales a positive subnormal into the normal range, with no arithmetic that could flush it. Returns the result,
    /// and the even exponent that undoes the scaling.
    #[inline]
    pub(crate) fn scale_subnormal(self) -> (Self, i32) {
        let is_subnormal = self < Self::power_of_two(1 - Self::BIAS);
        let fraction = Self::from_bits(self.to_bits() | Self::from(1.0).to_bits()) - 1.0;
        (select(is_subnormal, fraction, self), select(is_subnormal, 1 - Self::BIAS, 0))
    }

    /// Rounds `self * factor`, which must be below `2^(PRECISION - 2)`, to an integer. Returns it as a float, and as an
    /// `i32` of which only the low 22 bits are valid.
    #[inline]
    pub(crate) fn round_product(self, factor: f64) -> (Self, i32) {
        let shifter = Self::power_of_two(Self::PRECISION - 1) * 1.5;
        let shifted = self.mad(factor, shifter);
        (shifted - shifter, shifted.to_bits().low_bits() as i32)
    }

    /// May flush a subnormal, unlike [`clear_sign`](Self::clear_sign), but costs no instruction on a GPU.
    #[inline]
    pub(crate) fn abs(self) -> Self {
        Self(D::flush_compared(self.0.abs()))
    }

    #[inline]
    pub(crate) fn clear_sign(self) -> Self {
        Self::from_bits(self.to_bits() & !Bits::<D>::ZERO >> 1)
    }

    #[inline]
    pub(crate) fn floor(self) -> Self {
        Self(D::floor(self.0))
    }

    #[inline]
    pub(crate) fn min(self, other: impl Into<Self>) -> Self {
        Self(D::min(self.0, other.into().0))
    }

    #[inline]
    pub(crate) fn max(self, other: impl Into<Self>) -> Self {
        Self(D::max(self.0, other.into().0))
    }

    /// Limits the magnitude to `limit`, and keeps a NaN.
    #[inline]
    pub(crate) fn clamp_magnitude(self, limit: Self) -> Self {
        self.replace_if(self.abs() > limit, limit.xor_sign(self.high_word()))
    }

    #[inline]
    pub(crate) fn replace_if(self, condition: bool, replacement: impl Into<Self>) -> Self {
        select(condition, replacement.into(), self)
    }

    /// Negates if `word` is negative.
    #[inline]
    pub(crate) fn xor_sign(self, word: i32) -> Self {
        Self::from_bits(self.to_bits() ^ Self::widen_high_word(word & i32::MIN))
    }

    #[inline]
    #[expect(clippy::eq_op, reason = "only a NaN differs from itself")]
    pub(crate) fn is_nan(self) -> bool {
        self.0 != self.0
    }

    #[inline]
    pub(crate) fn is_finite(self) -> bool {
        self.abs() < f64::INFINITY
    }

    /// This and the next two test the bits, because a comparison may take a subnormal for zero.
    #[inline]
    pub(crate) fn is_positive_finite(self) -> bool {
        self.to_bits().wrapping_sub(Word::ONE) < Self::from(f64::INFINITY).to_bits() - Word::ONE
    }

    #[inline]
    pub(crate) fn is_zero(self) -> bool {
        self.to_bits() << 1 == Word::ZERO
    }

    /// Whether it has the sign bit and is not zero.
    #[inline]
    pub(crate) fn is_negative(self) -> bool {
        self.to_bits() > Self::from(-0.0).to_bits()
    }

    /// Whether `self^2` is negligible beside 1.
    #[inline]
    pub(crate) fn is_tiny(self) -> bool {
        self.abs() < Self::power_of_two(-Self::PRECISION / 2 - 1)
    }

    /// `self * factor + addend`, rounded once or twice.
    #[inline]
    pub(crate) fn mad(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        Self(D::mad(self.0, factor.into().0, addend.into().0))
    }

    /// `self * factor + addend` with an unrounded product, for sums that cancel. No partial product may underflow.
    #[inline]
    pub(crate) fn mad_accurately(self, factor: Self, addend: Self) -> Self {
        if D::FUSES_MAD {
            return self.mad(factor, addend);
        }
        let product = self * factor;
        (product + addend) + self.compute_product_error(factor, product)
    }

    /// Returns `self * factor - product` exactly, where `product` is the rounded product.
    #[inline]
    pub(crate) fn compute_product_error(self, factor: Self, product: Self) -> Self {
        if D::FUSES_MAD {
            return self.mad(factor, -product);
        }
        let ((a_high, a_low), (b_high, b_low)) = (self.split_significand(), factor.split_significand());
        a_low.mad(b_low, a_low.mad(b_high, a_high.mad(b_low, a_high.mad(b_high, -product))))
    }

    /// Returns two terms with half of the precision each.
    #[inline]
    fn split_significand(self) -> (Self, Self) {
        let unit = Bits::<D>::ONE << (Self::FRACTION_BITS / 2 + 1);
        let high = Self::from_bits(self.to_bits().wrapping_add(unit >> 1) & !(unit - Bits::<D>::ONE));
        (high, self - high)
    }
}

impl<D: Device> From<f64> for Float<D> {
    #[inline]
    fn from(value: f64) -> Self {
        Self(D::Value::from_f64(value))
    }
}

impl<D: Device> Neg for Float<D> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

macro_rules! implement_operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<D: Device, T: Into<Self>> $operator<T> for Float<D> {
            type Output = Self;

            #[inline]
            fn $method(self, other: T) -> Self {
                Self(D::flush(D::flush(self.0).$method(D::flush(other.into().0))))
            }
        }

        impl<D: Device> $operator<Float<D>> for f64 {
            type Output = Float<D>;

            #[inline]
            fn $method(self, other: Float<D>) -> Float<D> {
                Float::from(self).$method(other)
            }
        }
    )*};
}

implement_operators!(Add add, Sub sub, Mul mul);

macro_rules! forward_comparisons {
    ($($method:ident -> $result:ty),*) => {$(
        #[inline]
        fn $method(&self, other: &T) -> $result {
            D::flush_compared(self.0).$method(&D::flush_compared((*other).into().0))
        }
    )*};
}

impl<D: Device, T: Copy + Into<Self>> PartialEq<T> for Float<D> {
    forward_comparisons!(eq -> bool);
}

impl<D: Device, T: Copy + Into<Self>> PartialOrd<T> for Float<D> {
    forward_comparisons!(partial_cmp -> Option<Ordering>, lt -> bool, le -> bool, gt -> bool, ge -> bool);
}

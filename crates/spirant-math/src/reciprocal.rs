//! Division and square roots that are not correctly rounded, from the hardware's `f32` approximations.
//!
//! Reciprocals come from `InverseSqrt`: in a module that requests rounding to nearest, NVIDIA's driver expands a division
//! to a correctly rounded one, with a branch and a subroutine.

use crate::float::select;
use crate::{Device, Float, Format, Word};

impl<D: Device> Float<D> {
    /// `1 / self` with a relative error below `2^(4 - PRECISION)`. `self` and the result must be positive and normal.
    #[inline]
    pub(crate) fn estimate_reciprocal(self) -> Self {
        if !Self::IS_DOUBLE {
            let root = self.estimate_rsqrt();
            return root * root;
        }
        let root = D::rsqrt(self.extract_leading_bits(23, 1.0));
        let reciprocal = Self::widen_estimate(root * root, self.exponent());
        let error = (-self).mad(reciprocal, 1.0);
        error.mad(error, error).mad(reciprocal, reciprocal)
    }

    /// Replaces the lowest `count` bits of `base` with those of a `double` that are aligned with them. This and
    /// `widen_estimate` are faster than conversions on a GPU.
    #[inline]
    fn extract_leading_bits(self, count: u32, base: f32) -> f32 {
        let bits = (self.to_bits() >> (Self::FRACTION_BITS - 23)).low_bits();
        f32::from_bits(bits & ((1 << count) - 1) | base.to_bits())
    }

    /// Returns the leading 21 bits of `estimate / 2^exponent` as a `double`.
    #[inline]
    fn widen_estimate(estimate: f32, exponent: i32) -> Self {
        let offset = (Self::BIAS - 127 - exponent) << Self::EXPONENT_SHIFT;
        Self::from_bits(Self::widen_high_word(offset.wrapping_add((estimate.to_bits() >> 3) as i32)))
    }

    /// `estimate_reciprocal` for either sign.
    #[inline]
    pub(crate) fn estimate_signed_reciprocal(self) -> Self {
        self.abs().estimate_reciprocal().xor_sign(self.high_word())
    }

    /// `divide` for a divisor of either sign.
    #[inline]
    pub(crate) fn divide_signed(self, divisor: Self) -> Self {
        self.divide(divisor.abs()).xor_sign(divisor.high_word())
    }

    /// `self / divisor` within slightly more than 0.5 ULP. `divisor` is as for `estimate_reciprocal`, and `self`
    /// and the result must be zero or exceed the smallest normal by a factor of `2^PRECISION`.
    #[inline]
    pub(crate) fn divide(self, divisor: Self) -> Self {
        let reciprocal = divisor.estimate_reciprocal();
        let quotient = self * reciprocal;
        (-quotient).mad_accurately(divisor, self).mad(reciprocal, quotient)
    }

    /// `1 / sqrt(self)` within 2 ULP. `self` must be positive and normal.
    #[inline]
    pub(crate) fn estimate_rsqrt(self) -> Self {
        if !Self::IS_DOUBLE {
            return Self(D::Value::from_f32(D::rsqrt(self.0.to_f32())));
        }
        // The lowest bit of the exponent puts the operand in `0.5..2`, at an even power of two from `self`.
        let root = Self::widen_estimate(D::rsqrt(self.extract_leading_bits(24, 0.5)), (self.exponent() + 1) >> 1);
        let error = (-self * root).mad(root, 1.0);
        (error.mad(0.375, 0.5) * error).mad(root, root)
    }

    /// The square root within slightly more than 0.5 ULP. `self` is as for the dividend of `divide`, and not negative.
    #[inline]
    pub(crate) fn sqrt(self) -> Self {
        let reciprocal = self.estimate_rsqrt();
        let root = self * reciprocal;
        (-root).mad_accurately(root, self).mad(reciprocal * 0.5, root).replace_if(self == 0.0, self)
    }
}

/// `1 / sqrt(x)`.
#[inline]
pub fn rsqrt<D: Device>(x: Float<D>) -> Float<D> {
    if !Float::<D>::IS_DOUBLE {
        return x.estimate_rsqrt();
    }
    let (normal, exponent) = x.scale_subnormal();
    let special = Float::from(f64::NAN).replace_if(x == f64::INFINITY, 0.0);
    let special = special.replace_if(x.is_zero(), Float::<D>::from(f64::INFINITY).xor_sign(x.high_word()));
    select(x.is_positive_finite(), normal.estimate_rsqrt() * Float::power_of_two(-exponent >> 1), special)
}

/// `a / b` within 2.5 ULP, for `f32`. Scales `b` into the range in which Vulkan bounds the error.
#[inline]
pub fn divide_approximately<D: Device<Value = f32>>(a: Float<D>, b: Float<D>) -> Float<D> {
    let factor = Float::from(1.0).replace_if(b.abs() > Float::power_of_two(124), 0.0625);
    let factor = factor.replace_if(b.abs() < Float::power_of_two(-126), Float::power_of_two(24));
    let (a, b) = (a * factor, b * factor);
    if !D::FUSES_MAD {
        return Float(D::divide(a.0, b.0));
    }
    let estimate = b.estimate_signed_reciprocal();
    // `min` replaces the NaN that a zero or an infinity gives.
    a * (-b).mad(estimate, 1.0).min(1.0).mad(estimate, estimate)
}

/// The square root within 2 ULP, for `f32`. Vulkan's own may have an error of more than the 3 ULP that OpenCL allows.
#[inline]
pub fn sqrt_approximately<D: Device<Value = f32>>(x: Float<D>) -> Float<D> {
    let reciprocal = x.estimate_rsqrt();
    let root = x * reciprocal;
    let refined = (root * -0.5).mad(reciprocal, 0.5).mad(root, root);
    // The product keeps a zero or an infinity, and rounds a subnormal that the estimate has flushed to zero.
    refined.replace_if((reciprocal == 0.0) | (reciprocal.abs() == f64::INFINITY), x * Float::power_of_two(-30))
}

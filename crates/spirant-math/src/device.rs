//! What the functions require of a float format and of the hardware.

use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

/// The operations of a Vulkan device on one float format.
pub trait Device: Copy {
    /// `f32` or `f64`.
    type Value: Format;
    /// Whether [`mad`](Self::mad) is known to round once.
    const FUSES_MAD: bool;

    /// `a * b + c`, rounded once or twice.
    fn mad(a: Self::Value, b: Self::Value, c: Self::Value) -> Self::Value;
    /// `a / b` within 2.5 ULP, if `|b|` is in `2^-126..=2^126`.
    fn divide(a: f32, b: f32) -> f32;
    /// `1 / sqrt(x)` within 2 ULP.
    fn rsqrt(x: f32) -> f32;
    /// Rounds `x` toward negative infinity.
    fn floor(x: Self::Value) -> Self::Value;
    /// The smaller operand, or the one that is not a NaN. Zeros are not ordered.
    fn min(a: Self::Value, b: Self::Value) -> Self::Value;
    /// The larger operand, or the one that is not a NaN. Zeros are not ordered.
    fn max(a: Self::Value, b: Self::Value) -> Self::Value;

    /// Applied to each operand of a comparison or of `abs`, so that a model can flush subnormals.
    #[inline]
    fn flush_compared(x: Self::Value) -> Self::Value {
        x
    }

    /// The same for each operand and result of `+`, `-` and `*`.
    #[inline]
    fn flush(x: Self::Value) -> Self::Value {
        x
    }
}

/// An unsigned integer of the width of a float.
pub trait Word:
    Copy
    + Ord
    + From<u32>
    + From<bool>
    + Into<u64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The width.
    const BITS: u32;
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;

    /// Returns the low bits of `value`.
    fn truncate(value: u64) -> Self;
    /// Returns the low 32 bits.
    fn low_bits(self) -> u32;
    /// The number of zeros above the highest one.
    fn leading_zeros(self) -> u32;
    /// The sum, modulo `2^BITS`.
    fn wrapping_add(self, other: Self) -> Self;
    /// The difference, modulo `2^BITS`.
    fn wrapping_sub(self, other: Self) -> Self;
    /// The product, modulo `2^BITS`.
    fn wrapping_mul(self, other: Self) -> Self;
    /// Returns the low and the high word of `self * other + carry`.
    fn carrying_mul(self, other: Self, carry: Self) -> (Self, Self);
    /// The quotient, or 0 if `divisor` is 0.
    fn divide(self, divisor: Self) -> Self;
}

/// An IEEE 754 binary format.
pub trait Format:
    Copy + PartialOrd + Into<f64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    /// The integer of the same width.
    type Bits: Word;
    /// The number of stored significand bits.
    const FRACTION_BITS: u32;
    /// The exponent bias.
    const BIAS: i32;

    /// The encoding.
    fn to_bits(self) -> Self::Bits;
    /// The inverse of [`to_bits`](Self::to_bits).
    fn from_bits(bits: Self::Bits) -> Self;
    /// Rounds `value` to nearest.
    fn from_f64(value: f64) -> Self;
    /// Converts `value` exactly.
    fn from_f32(value: f32) -> Self;
    /// Rounds `value` to nearest.
    fn from_i32(value: i32) -> Self;
    /// Rounds `value` to nearest.
    fn from_word(value: Self::Bits) -> Self;
    /// Rounds to nearest.
    fn to_f32(self) -> f32;
    /// The absolute value.
    fn abs(self) -> Self;
}

macro_rules! forward_methods {
    ($($method:ident($($argument:ident: $ty:ty),*) -> $result:ty = $body:expr;)*) => {
        $(#[inline] fn $method($($argument: $ty),*) -> $result { $body })*
    };
}

macro_rules! implement_format {
    ($float:ident, $word:ident) => {
        impl Word for $word {
            const BITS: u32 = $word::BITS;
            const ZERO: Self = 0;
            const ONE: Self = 1;

            forward_methods! {
                truncate(value: u64) -> Self = value as Self;
                low_bits(self: Self) -> u32 = self as u32;
                leading_zeros(self: Self) -> u32 = $word::leading_zeros(self);
                wrapping_add(self: Self, other: Self) -> Self = $word::wrapping_add(self, other);
                wrapping_sub(self: Self, other: Self) -> Self = $word::wrapping_sub(self, other);
                wrapping_mul(self: Self, other: Self) -> Self = $word::wrapping_mul(self, other);
                carrying_mul(self: Self, other: Self, carry: Self) -> (Self, Self) =
                    $word::carrying_mul(self, other, carry);
                divide(self: Self, divisor: Self) -> Self = self.checked_div(divisor).unwrap_or(0);
            }
        }

        impl Format for $float {
            type Bits = $word;
            const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;
            const BIAS: i32 = $float::MAX_EXP - 1;

            forward_methods! {
                to_bits(self: Self) -> $word = $float::to_bits(self);
                from_bits(bits: $word) -> Self = $float::from_bits(bits);
                from_f64(value: f64) -> Self = value as Self;
                from_f32(value: f32) -> Self = value as Self;
                from_i32(value: i32) -> Self = value as Self;
                from_word(value: $word) -> Self = value as Self;
                to_f32(self: Self) -> f32 = self as f32;
                abs(self: Self) -> Self = $float::abs(self);
            }
        }
    };
}

implement_format!(f32, u32);
implement_format!(f64, u64);

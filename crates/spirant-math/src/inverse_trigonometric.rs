//! Inverse trigonometric functions, in radians and in multiples of pi.

use crate::constants::{ASIN, ATAN};
use crate::float::{select, select_pair};
use crate::{Device, Float};
use core::f64::consts::{FRAC_1_PI, PI};

#[derive(Clone, Copy)]
enum Unit {
    Radian,
    HalfTurn,
}

impl Unit {
    /// The angle `fraction * pi`.
    #[inline]
    fn get_angle(self, fraction: f64) -> f64 {
        match self {
            Self::Radian => fraction * PI,
            Self::HalfTurn => fraction,
        }
    }

    #[inline]
    fn convert_radians<D: Device>(self, radians: Float<D>) -> Float<D> {
        match self {
            Self::Radian => radians,
            Self::HalfTurn => radians * FRAC_1_PI,
        }
    }
}

/// Returns whether `|x| > 1/2`, and then `acos(|x|) / 2`, or otherwise `asin(|x|)`.
#[inline]
fn compute_reduced_asin<D: Device>(x: Float<D>, unit: Unit) -> (bool, Float<D>) {
    let is_large = x.abs() > 0.5;
    let reduced = x.abs().replace_if(is_large, x.abs().mad(-0.5, 0.5).sqrt()).replace_if(x.abs() > 1.0, f64::NAN);
    (is_large, unit.convert_radians(ASIN.evaluate_odd(reduced)))
}

#[inline]
fn compute_asin<D: Device>(x: Float<D>, unit: Unit) -> Float<D> {
    let (is_large, angle) = compute_reduced_asin(x, unit);
    angle.replace_if(is_large, angle.mad(-2.0, unit.get_angle(0.5))).xor_sign(x.high_word())
}

#[inline]
fn compute_acos<D: Device>(x: Float<D>, unit: Unit) -> Float<D> {
    let (is_large, angle) = compute_reduced_asin(x, unit);
    let large = select(x < 0.0, angle.mad(-2.0, unit.get_angle(1.0)), angle + angle);
    select(is_large, large, unit.get_angle(0.5) - angle.xor_sign(x.high_word()))
}

#[inline]
fn compute_atan<D: Device>(x: Float<D>, unit: Unit) -> Float<D> {
    let is_large = x.abs() > 1.0;
    let reciprocal = Float::from(1.0).divide(x.abs().min(Float::power_of_two(100)));
    let angle = unit.convert_radians(ATAN.evaluate_odd(x.abs().replace_if(is_large, reciprocal)));
    angle.replace_if(is_large, unit.get_angle(0.5) - angle).xor_sign(x.high_word())
}

#[inline]
fn compute_atan2<D: Device>(y: Float<D>, x: Float<D>, unit: Unit) -> Float<D> {
    let (x_magnitude, y_magnitude) = (x.clear_sign(), y.clear_sign());
    let is_steep = y_magnitude.to_bits() > x_magnitude.to_bits();
    let (small, large) = select_pair(is_steep, (x_magnitude, y_magnitude), (y_magnitude, x_magnitude));
    // The factors bring both operands and the quotient into the range of `divide`, unless the ratio underflows.
    let margin = Float::<D>::PRECISION + 2;
    let (factor, unscale) = (Float::<D>::power_of_two(2 * margin + 4), Float::<D>::power_of_two(-margin));
    let factor = factor.replace_if(large > Float::power_of_two(60), 0.25);
    let ratio = (small * factor).divide(large * (factor * unscale)) * unscale;
    let ratio = ratio.replace_if((small * factor == 0.0) | (large == f64::INFINITY), 0.0);
    let angle = unit.convert_radians(ATAN.evaluate_odd(ratio)).replace_if(small == f64::INFINITY, unit.get_angle(0.25));
    let angle = angle.replace_if(is_steep, unit.get_angle(0.5) - angle);
    let angle = angle.replace_if(x.high_word() < 0, unit.get_angle(1.0) - angle);
    angle.xor_sign(y.high_word()).replace_if(large.is_nan(), f64::NAN)
}

macro_rules! define_functions {
    ($($radians:ident, $half_turns:ident = $implementation:ident($($argument:ident),*), $description:literal;)*) => {$(
        #[doc = concat!($description, ".")]
        #[inline]
        pub fn $radians<D: Device>($($argument: Float<D>),*) -> Float<D> {
            $implementation($($argument,)* Unit::Radian)
        }

        #[doc = concat!($description, ", divided by pi.")]
        #[inline]
        pub fn $half_turns<D: Device>($($argument: Float<D>),*) -> Float<D> {
            $implementation($($argument,)* Unit::HalfTurn)
        }
    )*};
}

define_functions! {
    asin, asinpi = compute_asin(x), "The arc sine";
    acos, acospi = compute_acos(x), "The arc cosine";
    atan, atanpi = compute_atan(x), "The arc tangent";
    atan2, atan2pi = compute_atan2(y, x), "The angle of the point `(x, y)`";
}

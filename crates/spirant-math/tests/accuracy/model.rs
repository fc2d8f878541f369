//! A device whose approximations are as inexact as Vulkan allows, and the library's functions on it.

use crate::support::format::Format;
use crate::support::functions::Operands;
use spirant_math::error_function::*;
use spirant_math::exact::*;
use spirant_math::exponential::*;
use spirant_math::gamma::*;
use spirant_math::geometric::*;
use spirant_math::hyperbolic::*;
use spirant_math::inverse_trigonometric::*;
use spirant_math::logarithm::*;
use spirant_math::power::*;
use spirant_math::reciprocal::*;
use spirant_math::trigonometric::*;
use spirant_math::{Device, Float, Format as _, Word};
use std::marker::PhantomData;

// The operations that flush subnormals. Vulkan lets each instruction decide.
const ARITHMETIC: u8 = 1;
const COMPARISONS: u8 = 2;
const OTHERS: u8 = 4;

#[inline]
fn flush_if<T: spirant_math::Format>(condition: bool, x: T) -> T {
    let min_normal = T::from_bits(<T::Bits as Word>::ONE << T::FRACTION_BITS);
    if condition && x.abs() < min_normal { T::from_bits(x.to_bits() ^ x.abs().to_bits()) } else { x }
}

#[derive(Clone, Copy)]
struct Model<T, const FUSES: bool, const FLUSHES: u8>(PhantomData<T>);

/// Rounds `exact` to a float that is up to `max_error` ULPs away. A hash of `seed` selects the direction.
#[inline]
fn perturb(exact: f64, max_error: f64, seed: u32) -> f32 {
    let ulp = f64::from_bits((exact.to_bits().wrapping_sub(1)) & f64::INFINITY.to_bits()) * f64::from(f32::EPSILON);
    let direction = f64::from((seed ^ seed >> 16).wrapping_mul(0x9e37_79b9) as i32 >> 29 | 1) / 3.0;
    let perturbed = (exact + direction * (max_error - 0.5) * ulp) as f32;
    if (exact as f32).is_normal() && perturbed.is_normal() { perturbed } else { exact as f32 }
}

macro_rules! implement_model {
    ($($ty:ident),*) => {$(
        impl<const FUSES: bool, const FLUSHES: u8> Device for Model<$ty, FUSES, FLUSHES> {
            type Value = $ty;
            const FUSES_MAD: bool = FUSES;

            #[inline]
            fn mad(a: $ty, b: $ty, c: $ty) -> $ty {
                let flush = |x| flush_if(FLUSHES & OTHERS != 0, x);
                flush(if FUSES { flush(a).mul_add(flush(b), flush(c)) } else { flush(flush(a) * flush(b)) + flush(c) })
            }

            #[inline]
            fn divide(a: f32, b: f32) -> f32 {
                let [a, b] = [a, b].map(|x| flush_if(FLUSHES & OTHERS != 0, x));
                let quotient = perturb(f64::from(a) / f64::from(b), 2.5, a.to_bits() ^ b.to_bits().rotate_left(7));
                let is_out_of_range = b.is_subnormal() || b.is_finite() && b.abs() > 1.0 / f32::MIN_POSITIVE;
                flush_if(FLUSHES & OTHERS != 0, if is_out_of_range { quotient * 1.001 } else { quotient })
            }

            #[inline]
            fn rsqrt(x: f32) -> f32 {
                perturb(1.0 / f64::from(flush_if(FLUSHES & OTHERS != 0, x)).sqrt(), 2.0, x.to_bits())
            }

            #[inline]
            fn floor(x: $ty) -> $ty {
                flush_if(FLUSHES & OTHERS != 0, x).floor()
            }

            #[inline]
            fn min(a: $ty, b: $ty) -> $ty {
                Self::flush(if b < a || a.is_nan() { b } else { a })
            }

            #[inline]
            fn max(a: $ty, b: $ty) -> $ty {
                Self::flush(if b > a || a.is_nan() { b } else { a })
            }

            #[inline]
            fn flush(x: $ty) -> $ty {
                flush_if(FLUSHES & ARITHMETIC != 0, x)
            }

            #[inline]
            fn flush_compared(x: $ty) -> $ty {
                flush_if(FLUSHES & COMPARISONS != 0, x)
            }
        }
    )*};
}

implement_model!(f32, f64);

/// The number of calls in a batch, which the compiler can vectorize.
pub const BATCH_SIZE: usize = 256;

/// Computes the results for a batch, given as one array for each operand.
pub type BatchFunction = fn(&[[f64; BATCH_SIZE]; 3], &mut [f64; BATCH_SIZE]);

/// One instance of a function.
#[derive(Clone, Copy)]
pub struct Implementation {
    pub compute_batch: BatchFunction,
    pub fuses: bool,
    pub flushes: bool,
}

/// Returns the function `$name` on the device `$device`, if the table has it.
macro_rules! find_function {
    ($name:ident, $device:ty, |$x:ident, $y:ident, $z:ident, $n:ident|
        { $($arguments:tt: $($function:ident)*;)* } $($special:ident => $body:expr,)*) => {
        match $name {
            $($(stringify!($function) => find_function!(@ $device, $x $y $z $n, $function $arguments),)*)*
            $(stringify!($special) => find_function!(@ $device, $x $y $z $n, $body),)*
            _ => None,
        }
    };
    (@ $device:ty, $x:ident $y:ident $z:ident $n:ident, $body:expr) => {
        Some((|operands, results| {
            for (index, result) in results.iter_mut().enumerate() {
                let operands: Operands = [operands[0][index], operands[1][index], operands[2][index]];
                let convert = |value| Float::<$device>(<$device as Device>::Value::from_f64(value));
                #[allow(unused_variables)]
                let ($x, $y, $z, $n) = (convert(operands[0]), convert(operands[1]), convert(operands[2]), operands[1] as i32);
                *result = Scalar::into_f64($body);
            }
        }) as BatchFunction)
    };
}

trait Scalar {
    fn into_f64(self) -> f64;
}

impl Scalar for i32 {
    fn into_f64(self) -> f64 {
        self.into()
    }
}

impl<D: Device> Scalar for Float<D> {
    fn into_f64(self) -> f64 {
        self.0.into()
    }
}

fn find_common_function<D: Device>(name: &str) -> Option<BatchFunction> {
    find_function! { name, D, |x, y, z, n| {
        (x): acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh cospi erf erfc exp exp2 exp10 expm1 ilogb
            lgamma lgamma_sign log log2 log10 log1p logb rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma;
        (x, y): atan2 atan2pi divide fmod hypot pow powr remainder remquo_quotient;
        (x, n): ldexp pown rootn;
        (x, y, z): fma;
    } length => length([x, y, z]), normalize => normalize(x, [x, y, z]),
    }
}

fn find_single_function<D: Device<Value = f32>>(name: &str) -> Option<BatchFunction> {
    find_common_function::<D>(name).or(find_function! { name, D, |x, y, z, n|
        { (x): sqrt_approximately; (x, y): divide_approximately; }
    })
}

fn find_implementation<const FUSES: bool, const FLUSHES: u8>(name: &str, format: Format) -> Option<Implementation> {
    let compute_batch = match format {
        Format::Half => None,
        Format::Float => find_single_function::<Model<f32, FUSES, FLUSHES>>(name),
        Format::Double => find_common_function::<Model<f64, FUSES, FLUSHES>>(name),
    }?;
    Some(Implementation { compute_batch, fuses: FUSES, flushes: FLUSHES != 0 })
}

/// Returns the function `name` on each kind of device, or nothing if the library does not have it. The first two
/// devices differ in both properties.
pub fn list_implementations(name: &str, format: Format) -> Vec<Implementation> {
    let finders = [
        find_implementation::<true, { ARITHMETIC | COMPARISONS | OTHERS }>,
        find_implementation::<false, 0>,
        find_implementation::<true, { COMPARISONS | OTHERS }>,
        find_implementation::<false, { ARITHMETIC | OTHERS }>,
    ];
    finders.into_iter().filter_map(|find| find(name, format)).collect()
}

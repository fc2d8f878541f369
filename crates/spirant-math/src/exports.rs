//! The symbols of the bitcode: the functions that it defines, and the hardware operations that it declares.

use crate::error_function::*;
use crate::exact::*;
use crate::exponential::*;
use crate::gamma::*;
use crate::geometric::*;
use crate::hyperbolic::*;
use crate::inverse_trigonometric::*;
use crate::logarithm::*;
use crate::power::*;
use crate::reciprocal::*;
use crate::trigonometric::*;
use crate::{Device, Float};

/// Implements methods of [`Device`] as calls of OpenCL C builtins, whose mangled names are given in parts.
macro_rules! call_builtins {
    ($($name:ident($($argument:ident),*) -> $ty:ty = $($symbol:literal)*;)*) => {$(
        #[inline]
        fn $name($($argument: $ty),*) -> $ty {
            // SAFETY: the translator replaces each call by an instruction with this signature.
            unsafe extern "C" {
                #[link_name = concat!($($symbol),*)]
                safe fn builtin($($argument: $ty),*) -> $ty;
            }
            builtin($($argument),*)
        }
    )*};
}

/// Defines `spirant.math.NAME.SUFFIX`.
macro_rules! export {
    ($suffix:literal: $name:ident($($argument:ident: $ty:ty),*) -> $result:ty = $body:expr) => {
        // SAFETY: the prefix is reserved for this library.
        #[unsafe(export_name = concat!("spirant.math.", stringify!($name), ".", $suffix))]
        extern "C" fn $name($($argument: $ty),*) -> $result {
            $body
        }
    };
    ($suffix:literal: $parameters:tt -> $result:ty: $($name:ident)*) => {
        $(export!($suffix: $name $parameters -> $result);)*
    };
    ($suffix:literal: $name:ident($($argument:ident: $ty:ty),*) -> $result:ty) => {
        export!($suffix: $name($($argument: $ty),*) -> $result = super::$name($($argument),*));
    };
}

/// Exports every function for one device. `$code` is the mangling of `$ty`.
macro_rules! instantiate {
    ($module:ident, $suffix:literal, $ty:ident, $code:literal, $fuses_mad:literal $(, $single_only:ident)?) => {
        mod $module {
            #[derive(Clone, Copy)]
            struct Hardware;

            impl super::Device for Hardware {
                type Value = $ty;
                const FUSES_MAD: bool = $fuses_mad;

                call_builtins! {
                    mad(a, b, c) -> $ty = "_Z3mad" $code $code $code;
                    floor(x) -> $ty = "_Z5floor" $code;
                    min(a, b) -> $ty = "_Z4fmin" $code $code;
                    max(a, b) -> $ty = "_Z4fmax" $code $code;
                    divide(a, b) -> f32 = "_Z13native_divideff";
                    rsqrt(x) -> f32 = "_Z12native_rsqrtf";
                }
            }

            type F = super::Float<Hardware>;

            export!($suffix: (x: F) -> F:
                acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh cospi erf erfc exp exp2 exp10 expm1
                lgamma log log2 log10 log1p logb rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma);
            export!($suffix: (x: F, y: F) -> F: atan2 atan2pi divide fmod hypot pow powr remainder);
            export!($suffix: (x: F, n: i32) -> F: ldexp pown rootn);
            export!($suffix: (x: F) -> i32: ilogb lgamma_sign);
            export!($suffix: remquo_quotient(x: F, y: F) -> i32);
            export!($suffix: fma(a: F, b: F, c: F) -> F);
            export!($suffix: length2(x: F, y: F) -> F = super::length([x, y]));
            export!($suffix: length3(x: F, y: F, z: F) -> F = super::length([x, y, z]));
            export!($suffix: length4(x: F, y: F, z: F, w: F) -> F = super::length([x, y, z, w]));
            export!($suffix: normalize1(lane: F, x: F) -> F = super::normalize(lane, [x]));
            export!($suffix: normalize2(lane: F, x: F, y: F) -> F = super::normalize(lane, [x, y]));
            export!($suffix: normalize3(lane: F, x: F, y: F, z: F) -> F = super::normalize(lane, [x, y, z]));
            export!($suffix: normalize4(lane: F, x: F, y: F, z: F, w: F) -> F = super::normalize(lane, [x, y, z, w]));
            $($single_only!($suffix);)?
        }
    };
}

macro_rules! export_single_only {
    ($suffix:literal) => {
        export!($suffix: divide_approximately(a: F, b: F) -> F);
        export!($suffix: sqrt_approximately(x: F) -> F);
        export!($suffix: sincos(x: F) -> u64);
        export!($suffix: fma_half(a: F, b: F, c: F) -> F);
    };
}

instantiate!(single, "f32", f32, "f", false, export_single_only);
instantiate!(fused_single, "f32.fused", f32, "f", true, export_single_only);
instantiate!(double, "f64", f64, "d", false);
instantiate!(fused_double, "f64.fused", f64, "d", true);

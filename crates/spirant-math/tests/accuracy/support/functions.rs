//! Each function with its error limits from the OpenCL specification, and an independent reference.
//!
//! References are correctly rounded to `f64`, or nearly so. Where OpenCL defines special values that C does not, they
//! are written out here.

use super::format::Format;
use pxfm::*;

/// The limit of a result that is exact or correctly rounded.
pub const EXACT: f64 = 0.0;

/// The operands of one call. Unused ones are 1.
pub type Operands = [f64; 3];

pub struct Function {
    pub name: &'static str,
    /// The result and then each operand: `f` for a float, `i` for an `i32`.
    pub signature: &'static str,
    /// In ULPs, for each [`Format`].
    pub limits: [f64; 3],
    pub reference: fn(Operands, Format) -> f64,
}

impl Function {
    pub fn converts_to_float(&self) -> bool {
        self.name.starts_with("narrow_float")
    }

    pub fn operand_codes(&self) -> &'static [u8] {
        &self.signature.as_bytes()[1..]
    }
}

macro_rules! define_functions {
    ($x:ident $y:ident $z:ident $format:ident; $($signature:literal $limits:expr => { $($name:ident: $body:expr,)* })*) => {
        #[allow(unused_variables)]
        pub const FUNCTIONS: &[Function] = &[$($(Function {
            name: stringify!($name),
            signature: $signature,
            limits: $limits,
            reference: |[$x, $y, $z], $format| $body,
        },)*)*];
    };
}

define_functions! { x y z format;
    "ff" [1.0, 2.0, 2.0] => { rsqrt: f_rsqrt(x), }
    "ff" [2.0; 3] => { cbrt: libm::cbrt(x), log1p: f_log1p(x), }
    "ff" [2.0; 3] => {
        degrees: multiply_by_sum(x, 57.29577951308232, -1.9878495670576283e-15),
        radians: multiply_by_sum(x, 0.017453292519943295, 2.9486522708701687e-19),
    }
    "ff" [2.0, 3.0, 3.0] => {
        exp: f_exp(x), exp2: f_exp2(x), exp10: f_exp10(x), expm1: f_expm1(x),
        log: f_log(x), log2: f_log2(x), log10: f_log10(x),
    }
    "ff" [2.0, 4.0, 4.0] => {
        sin: f_sin(x), cos: f_cos(x), sincos: f_sin(x), sincos_cosine: f_cos(x),
        sinpi: if x.fract() == 0.0 { 0f64.copysign(x) } else { f_sinpi(x) }, cospi: f_cospi(x) + 0.0,
        asin: f_asin(x), acos: f_acos(x), sinh: f_sinh(x), cosh: f_cosh(x), asinh: f_asinh(x), acosh: f_acosh(x),
    }
    "ff" [2.0, 5.0, 5.0] => {
        tan: f_tan(x), atan: f_atan(x), tanh: f_tanh(x), atanh: f_atanh(x),
        asinpi: f_asinpi(x), acospi: f_acospi(x), atanpi: f_atanpi(x),
    }
    "ff" [2.0, 6.0, 6.0] => { tanpi: compute_tanpi(x), }
    // OpenCL sets no limit for `lgamma`.
    "ff" [4.0, 16.0, 16.0] => { erf: f_erf(x), erfc: f_erfc(x), tgamma: f_tgamma(x), lgamma: f_lgamma(x), }
    "fff" [2.0, 4.0, 4.0] => { hypot: libm::hypot(x, y), }
    "fff" [2.0, 6.0, 6.0] => { atan2: f_atan2(x, y), atan2pi: f_atan2pi(x, y), }
    "fff" [4.0, 16.0, 16.0] => { pow: f_pow(x, y), powr: compute_powr(x, y), }
    "ffi" [4.0, 16.0, 16.0] => { pown: f_pow(x, y), rootn: compute_rootn(x, y), }
    "ffff" [1.0, 2.75, 5.5] => { length: compute_length([x, y, z]), }
    "ffff" [2.0, 5.0, 7.5] => { normalize: normalize_first_lane([x, y, z]), }

    // With the `!fpmath` that clang attaches for `float`.
    "ff" [3.0, 3.0, EXACT] => { sqrt_approximately: x.sqrt(), }
    "fff" [2.5, 2.5, EXACT] => { divide_approximately: x / y, }

    "ff" [EXACT; 3] => {
        sqrt: x.sqrt(), ceil: x.ceil(), floor: x.floor(), trunc: x.trunc(), rint: x.round_ties_even(), round: x.round(),
        logb: if x.is_finite() && x != 0.0 { libm::ilogb(x).into() } else { x.abs().log2() },
        frexp: libm::frexp(x).0, modf: libm::modf(x).0, modf_whole: x.trunc(), fract_whole: x.floor(),
        fract: match format.round(x - x.floor()) {
            _ if x == 0.0 || x.is_infinite() => 0f64.copysign(x),
            1.0 => format.step(1.0, -1),
            fraction => fraction,
        },
    }
    // Conversions to a narrower type and back.
    "ff" [EXACT; 3] => {
        narrow_float: Format::Float.round(x), narrow_float_upward: round_upward(x, Format::Float),
        narrow_half: Format::Half.round(x), narrow_half_upward: round_upward(x, Format::Half),
        narrow_half_downward: -round_upward(-x, Format::Half),
        narrow_half_towardzero: (-round_upward(-x.abs(), Format::Half)).copysign(x),
    }
    "if" [EXACT; 3] => {
        saturate_rtp: (x.ceil() as i32).into(), saturate_rtn: (x.floor() as i32).into(),
        ilogb: if x.is_nan() { i32::MAX } else { libm::ilogb(x) }.into(),
        frexp_exponent: libm::frexp(x).1.into(),
        lgamma_sign: if x <= 0.0 && x == x.floor() { 0 } else { libm::lgamma_r(x).1 }.into(),
    }
    "fff" [EXACT; 3] => {
        divide: x / y, fmod: x % y, remainder: libm::remainder(x, y), fdim: libm::fdim(x, y),
        maxmag: if x.abs() > y.abs() { x } else if y.abs() > x.abs() { y } else { x.max(y) },
        minmag: if x.abs() < y.abs() { x } else if y.abs() < x.abs() { y } else { x.min(y) },
        nextafter: compute_nextafter(x, y, format),
    }
    "iff" [EXACT; 3] => { remquo_quotient: (libm::remquo(x, y).1 % 128).into(), }
    "ffi" [EXACT; 3] => { ldexp: libm::ldexp(x, y as i32), }
    "fi" [EXACT; 3] => { convert_rtp: round_upward(x, format), convert_rtn: 0.0 - round_upward(-x, format), }
    "ffff" [EXACT; 3] => { fma: compute_fma(x, y, z, format), }

    "ff" [8192.0; 3] => {
        half_sin: f_sin(x), half_cos: f_cos(x), half_tan: f_tan(x), half_recip: 1.0 / x, half_sqrt: x.sqrt(),
        half_rsqrt: f_rsqrt(x), half_exp: f_exp(x), half_exp2: f_exp2(x), half_exp10: f_exp10(x), half_log: f_log(x),
        half_log2: f_log2(x), half_log10: f_log10(x),
    }
    "fff" [8192.0; 3] => { half_divide: x / y, half_powr: compute_powr(x, y), }
}

fn multiply_by_sum(x: f64, high: f64, low: f64) -> f64 {
    if x.is_normal() { x.mul_add(high, x * low) } else { x * high }
}

fn round_upward(x: f64, format: Format) -> f64 {
    let nearest = format.round(x);
    if nearest < x { format.step(nearest, if x < 0.0 { -1 } else { 1 }) } else { nearest }
}

fn compute_tanpi(x: f64) -> f64 {
    let magnitude = match x.abs() % 2.0 {
        0.0 => 0.0,
        0.5 => f64::INFINITY,
        1.0 => -0.0,
        1.5 => f64::NEG_INFINITY,
        reduced => f_tanpi(reduced),
    };
    magnitude * x.signum()
}

fn compute_powr(x: f64, y: f64) -> f64 {
    if (y * x.ln()).is_nan() { f64::NAN } else { f_pow(x.abs(), y) }
}

fn compute_rootn(x: f64, n: f64) -> f64 {
    let is_odd = n % 2.0 != 0.0;
    if n == 0.0 || x < 0.0 && !is_odd {
        return f64::NAN;
    }
    let root = f_pow(x.abs(), 1.0 / n);
    // Corrects for the rounding of `1 / n`.
    let correction = (-1.0 / n).mul_add(n, 1.0) / n * x.abs().ln() * root;
    (if correction.is_finite() { root + correction } else { root }).copysign(if is_odd { x } else { 1.0 })
}

fn compute_length(lanes: Operands) -> f64 {
    match libm::hypot(libm::hypot(lanes[0], lanes[1]), lanes[2]) {
        _ if lanes[2].is_nan() && lanes[0].is_finite() && lanes[1].is_finite() => f64::NAN,
        length => length,
    }
}

fn normalize_first_lane(lanes: Operands) -> f64 {
    let max = lanes.iter().fold(0f64, |max, lane| max.max(lane.abs()));
    let scaled = match max {
        _ if lanes.iter().any(|lane| lane.is_nan()) => return f64::NAN,
        0.0 => return lanes[0],
        f64::INFINITY => lanes.map(|lane| f64::from(lane.is_infinite()).copysign(lane)),
        _ => lanes.map(|lane| libm::ldexp(lane, 100 - libm::ilogb(max))),
    };
    scaled[0] / compute_length(scaled)
}

fn compute_nextafter(x: f64, y: f64, format: Format) -> f64 {
    match x.partial_cmp(&y) {
        None => f64::NAN,
        Some(order) if order.is_eq() => y,
        _ if x == 0.0 => format.decode(1).copysign(y),
        Some(order) => format.step(x, if order.is_lt() == (x > 0.0) { 1 } else { -1 }),
    }
}

fn compute_fma(x: f64, y: f64, z: f64, format: Format) -> f64 {
    match format {
        Format::Float => (x as f32).mul_add(y as f32, z as f32).into(),
        // For `half`, an inexact sum is far from a midpoint.
        _ => x.mul_add(y, z),
    }
}

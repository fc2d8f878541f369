//! Measures errors in ULPs, as the OpenCL specification defines them.

use super::format::Format;
use super::functions::{EXACT, Function, Operands};

/// Returns the distance from `actual` to `expected`, in ULPs of `expected`.
fn measure_distance(actual: f64, expected: f64, format: Format) -> f64 {
    // An overflow stands for the power of two above the largest finite value.
    let clamp = |x: f64| (x * 0.5).abs().min(libm::ldexp(1.0, format.max_exponent())).copysign(x);
    let exponent =
        libm::ilogb(expected.abs().next_down().max(0.0)).clamp(1 - format.max_exponent(), format.max_exponent());
    let difference = match actual.is_infinite() || format.round(expected).is_infinite() {
        true => 2.0 * (clamp(actual) - clamp(expected)),
        false => actual - expected,
    };
    libm::ldexp(difference.abs(), format.fraction_bits() as i32 - exponent)
}

/// The largest error of one function on one device.
#[derive(Clone, Copy)]
pub struct ErrorRecord {
    function: &'static Function,
    format: Format,
    flushes_subnormals: bool,
    /// Infinite for a wrong special value.
    pub max_error: f64,
    operands: Operands,
    actual: f64,
}

impl ErrorRecord {
    pub fn new(function: &'static Function, format: Format, flushes_subnormals: bool) -> Self {
        // The `half_` functions may flush on any device.
        let flushes_subnormals = flushes_subnormals || function.name.starts_with("half_");
        Self { function, format, flushes_subnormals, max_error: 0.0, operands: [0.0; 3], actual: 0.0 }
    }

    pub fn add_result(&mut self, operands: Operands, actual: f64) {
        let mut error = self.measure_error(operands, actual);
        if self.flushes_subnormals && error > self.max_error {
            // Any subset of the subnormal operands may be read as zeros, of either sign.
            let list_readings = |x: f64| {
                let is_subnormal = x != 0.0 && x.abs() < self.format.min_normal();
                [x, 0.0, -0.0].into_iter().take(if is_subnormal { 3 } else { 1 })
            };
            for x in list_readings(operands[0]) {
                for y in list_readings(operands[1]) {
                    error =
                        list_readings(operands[2]).map(|z| self.measure_error([x, y, z], actual)).fold(error, f64::min);
                }
            }
        }
        self.merge(Self { max_error: error, operands, actual, ..*self });
    }

    pub fn merge(&mut self, other: Self) {
        if other.max_error > self.max_error {
            *self = other;
        }
    }

    fn measure_error(&self, operands: Operands, actual: f64) -> f64 {
        let (function, format) = (self.function, self.format);
        let expected = (function.reference)(operands, format);
        let require = |is_correct: bool| if is_correct { 0.0 } else { f64::INFINITY };
        if function.signature.starts_with('i') || expected.is_nan() || actual.is_nan() {
            return require(actual == expected || expected.is_nan() && actual.is_nan());
        }
        let distance = measure_distance(actual, expected, format);
        let min_normal = if function.converts_to_float() { Format::Float } else { format }.min_normal();
        let is_underflow = expected != 0.0 && expected.abs() < min_normal * (1.0 + 1e-6);
        // These two may return either operand if both are zeros, or are read as zeros.
        let is_unordered_zero = function.name.ends_with("mag") && operands[..2] == [0.0; 2];
        if actual == 0.0 && self.flushes_subnormals && is_underflow
            || is_unordered_zero && actual.abs() < format.min_normal()
        {
            return 0.0;
        }
        let is_special = |x: &f64| *x == 0.0 || !x.is_finite();
        let has_special_operand = function.operand_codes().len() < 3 && operands.iter().any(is_special);
        if self.get_limit() == EXACT || has_special_operand || expected.is_infinite() && format != Format::Double {
            return require(actual.to_bits() == format.round(expected).to_bits());
        }
        match function.name {
            _ if actual == 0.0 && actual.is_sign_negative() != expected.is_sign_negative() => f64::INFINITY,
            // Near the negative zeros, this is an absolute error in ULPs of 1.
            "lgamma" if operands[0] < 0.0 && expected.abs() < 1.0 => {
                libm::ldexp((actual - expected).abs(), format.fraction_bits() as i32)
            }
            // The reference is itself rounded to `f64`.
            _ if format == Format::Double => distance + 0.5,
            _ => distance,
        }
    }

    fn get_limit(&self) -> f64 {
        self.function.limits[self.format as usize]
    }

    /// Describes the worst result if it exceeds the limit.
    pub fn check_limit(&self) -> Result<(), String> {
        let Self { function, format, max_error, operands, actual, .. } = *self;
        if max_error <= self.get_limit() {
            return Ok(());
        }
        let (name, expected) = (function.name, (function.reference)(operands, format));
        let (format, operands) = (format.name(), &operands[..function.operand_codes().len()]);
        Err(format!("{name} of {format} {operands:?}: expected {expected:e}, found {actual:e} ({max_error:.2} ULP)"))
    }
}

//! The tested math functions and their reference implementations.

use std::f64::consts::PI;
use std::fmt::Write;

use spirv_tests::device::Call;

/// The number of test points for each function.
pub const POINT_COUNT: usize = 64;

/// OpenCL's largest error bound for these functions is 16 ulp. It is doubled to allow for the error of the reference.
const ULPS: f64 = 32.0;
/// In single precision libclc implements these with native division, whose accuracy is implementation-defined.
const ON_NATIVE_DIVISION: [&str; 2] = ["tan", "tanpi"];

enum Reference {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}
use Reference::{Binary, Unary};

/// The name, the range of the first argument, and the answer. The ranges avoid the zeroes where `Reference` is inexact.
const FUNCTIONS: &[(&str, f64, f64, Reference)] = &[
    ("acos", -1.0, 1.0, Unary(f64::acos)),
    ("acosh", 1.0, 500.0, Unary(libm::acosh)),
    ("acospi", -1.0, 1.0, Unary(|x| x.acos() / PI)),
    ("asin", -1.0, 1.0, Unary(f64::asin)),
    ("asinh", -50.0, 50.0, Unary(libm::asinh)),
    ("asinpi", -1.0, 1.0, Unary(|x| x.asin() / PI)),
    ("atan", -20.0, 20.0, Unary(f64::atan)),
    ("atan2", -20.0, 20.0, Binary(f64::atan2)),
    ("atan2pi", -20.0, 20.0, Binary(|y, x| y.atan2(x) / PI)),
    ("atanh", -1.0, 1.0, Unary(libm::atanh)),
    ("atanpi", -20.0, 20.0, Unary(|x| x.atan() / PI)),
    ("cbrt", -1e6, 1e6, Unary(f64::cbrt)),
    ("cos", -1e9, 1e9, Unary(f64::cos)),
    ("cosh", -20.0, 20.0, Unary(f64::cosh)),
    ("cospi", -0.45, 0.45, Unary(|x| (x * PI).cos())),
    ("erf", -4.0, 4.0, Unary(libm::erf)),
    ("erfc", -2.0, 3.0, Unary(libm::erfc)),
    ("exp", -60.0, 60.0, Unary(f64::exp)),
    ("exp10", -20.0, 20.0, Unary(|x| 10f64.powf(x))),
    ("exp2", -100.0, 100.0, Unary(f64::exp2)),
    ("expm1", -3.0, 3.0, Unary(f64::exp_m1)),
    ("fmod", -1e4, 1e4, Binary(|x, y| x % y)),
    ("hypot", -10.0, 10.0, Binary(f64::hypot)),
    ("lgamma", 2.5, 200.0, Unary(libm::lgamma)),
    ("log", 0.0, 100.0, Unary(f64::ln)),
    ("log10", 0.0, 100.0, Unary(f64::log10)),
    ("log1p", -1.0, 3.0, Unary(f64::ln_1p)),
    ("log2", 0.0, 100.0, Unary(f64::log2)),
    ("logb", 0.0, 100.0, Unary(|x| x.log2().floor())),
    ("pow", 0.0, 50.0, Binary(f64::powf)),
    ("powr", 0.0, 50.0, Binary(f64::powf)),
    ("remainder", -1e4, 1e4, Binary(libm::remainder)),
    ("sin", -100.0, 100.0, Unary(f64::sin)),
    ("sinh", -20.0, 20.0, Unary(f64::sinh)),
    ("sinpi", -0.9, 0.9, Unary(|x| (x * PI).sin())),
    ("tan", -100.0, 100.0, Unary(f64::tan)),
    ("tanh", -5.0, 5.0, Unary(f64::tanh)),
    ("tanpi", -0.45, 0.45, Unary(|x| (x * PI).tan())),
    ("tgamma", 0.5, 6.0, Unary(libm::tgamma)),
];

/// The number of functions.
pub const FUNCTION_COUNT: usize = FUNCTIONS.len();

#[derive(Clone, Copy, Debug)]
pub enum Precision {
    Float,
    Double,
}

impl Precision {
    /// The type's name in OpenCL C, whose first letter is its mangled name.
    fn name(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Double => "double",
        }
    }

    fn encode_words(self, value: f64) -> Vec<u32> {
        match self {
            Self::Float => vec![(value as f32).to_bits()],
            Self::Double => vec![value.to_bits() as u32, (value.to_bits() >> 32) as u32],
        }
    }

    fn decode_words(self, words: &[u32], index: usize) -> f64 {
        match self {
            Self::Float => f32::from_bits(words[index]).into(),
            Self::Double => f64::from_bits(u64::from(words[2 * index]) | u64::from(words[2 * index + 1]) << 32),
        }
    }

    /// A kernel `test_NAME` for each function. With a prefix, it calls an import: the prefix and the mangled name.
    pub fn generate_source(self, prefix: Option<&str>) -> String {
        let (ty, mut source) = (self.name(), String::new());
        for (name, _, _, reference) in FUNCTIONS {
            let arguments = &["in[2 * i]", "in[2 * i + 1]"][..if matches!(reference, Unary(_)) { 1 } else { 2 }];
            let mut callee = name.to_string();
            if let Some(prefix) = prefix {
                callee = format!("{prefix}_Z{}{name}{}", name.len(), ty[..1].repeat(arguments.len()));
                _ = writeln!(source, "{ty} {callee}({});", vec![ty; arguments.len()].join(", "));
            }
            _ = writeln!(source, "kernel void test_{name}(global {ty} *out, global {ty} *in) {{");
            _ = writeln!(source, "size_t i = get_global_id(0); out[i] = {callee}({}); }}", arguments.join(", "));
        }
        source
    }

    /// A launch for each kernel of [`Self::generate_source`].
    pub fn generate_calls(self) -> Vec<Call> {
        let mut random = fastrand::Rng::with_seed(1);
        let call = |&(name, low, high, _): &(&str, f64, f64, Reference)| {
            let pairs = (0..POINT_COUNT).flat_map(|_| [low + random.f64() * (high - low), random.f64() * 10.0 - 5.0]);
            let input: Vec<_> = pairs.flat_map(|value| self.encode_words(value)).collect();
            Call { global: vec![POINT_COUNT], ..Call::new(&format!("test_{name}"), input.len() / 2, &input) }
        };
        FUNCTIONS.iter().map(call).collect()
    }

    /// Returns the name and the first mismatch of each incorrect function, given the buffers after the calls.
    pub fn find_mismatches(self, memory: &[Vec<Vec<u32>>]) -> Vec<(&'static str, String)> {
        assert_eq!(memory.len(), FUNCTION_COUNT);
        let tolerance = |name| match self {
            Self::Float if ON_NATIVE_DIVISION.contains(&name) => 1e-3,
            Self::Float => ULPS * f64::from(f32::EPSILON),
            Self::Double => ULPS * f64::EPSILON,
        };
        let describe_mismatch = |name, reference: &Reference, buffers: &[Vec<u32>], point: usize| {
            let [x, y] = [0, 1].map(|operand| self.decode_words(&buffers[1], 2 * point + operand));
            let expected = match reference {
                Unary(function) => function(x),
                Binary(function) => function(x, y),
            };
            let actual = self.decode_words(&buffers[0], point);
            let close = (actual - expected).abs() <= tolerance(name) * expected.abs();
            (!close).then(|| format!("at ({x}, {y}): expected {expected}, found {actual}"))
        };
        let first = |name, reference, buffers| {
            Some((name, (0..POINT_COUNT).find_map(|point| describe_mismatch(name, reference, buffers, point))?))
        };
        FUNCTIONS
            .iter()
            .zip(memory)
            .filter_map(|((name, .., reference), buffers)| first(*name, reference, &buffers[..]))
            .collect()
    }
}

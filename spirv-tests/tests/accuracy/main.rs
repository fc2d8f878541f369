//! The errors of the math functions on the Vulkan device, against the references of `spirant-math`'s own tests.
//!
//! `SPIRANT_SAMPLE_COUNT` sets the number of random samples, and `SPIRANT_FLAGS` adds options such as
//! `--device-fuses-fma`. `SPIRANT_SWEEP_STRIDE=1` checks every unary `float` function for all operands, which
//! needs a GPU. Each test prints its largest errors.

mod kernels;
#[path = "../../../crates/spirant-math/tests/accuracy/support/mod.rs"]
mod support;
mod sweep;

use anyhow::{Result, ensure};
use kernels::Shape;
use libtest_mimic::{Arguments, Trial};
use spirv_tests::device::{Call, Code, execute_calls};

use spirv_tests::tools::{VULKAN_FLAG, find_spirant, run_command};
use std::env;
use std::process::ExitCode;
use support::error::ErrorRecord;
use support::format::Format;
use support::functions::{FUNCTIONS, Function, Operands};
use support::samples::{iter_samples, read_count};

const DEFAULT_SAMPLE_COUNT: usize = 500;
const DEFAULT_SWEEP_STRIDE: usize = 1 << 16;
const WORK_GROUP_SIZE: usize = 64;
/// The number of functions that share a module and a process.
const FUNCTIONS_PER_TEST: usize = 24;
/// Vectors differ from scalars only in the translator, so these represent the functions that it expands alike.
const VECTOR_FUNCTIONS: [&str; 16] = [
    "narrow_half_upward",
    "exp",
    "rsqrt",
    "pown",
    "ilogb",
    "fma",
    "divide",
    "fract",
    "fract_whole",
    "frexp_exponent",
    "sincos_cosine",
    "lgamma_sign",
    "nextafter",
    "maxmag",
    "round",
    "divide_approximately",
];

/// Returns whether the device flushes subnormals of `format` in a subtraction or a comparison.
fn detect_flushing(format: Format) -> Result<bool> {
    let shape = Shape { format, lane_count: 1 };
    let subtraction = FUNCTIONS.iter().find(|function| function.name == "fdim").expect("the table has fdim");
    let operands = [format.min_normal() * 0.5, 0.0, 1.0];
    Ok(compute_results(shape, &[subtraction], &[vec![operands]])?[0][0] == 0.0)
}

/// Translates `ir`, makes the calls, and returns the first buffer of each.
fn run_module(ir: &str, calls: Vec<Call>) -> Result<Vec<Vec<u32>>> {
    let extra_flags = env::var("SPIRANT_FLAGS").unwrap_or_default();
    let flags = extra_flags.split_whitespace().chain([VULKAN_FLAG, "-", "-o", "-"]);
    // The validation layer checks the module.
    let module = run_command(find_spirant()?.args(flags), ir.as_bytes())?;
    Ok(execute_calls(Code::Spirv(module), calls)?
        .memory
        .into_iter()
        .map(|mut buffers| buffers.swap_remove(0))
        .collect())
}

/// Runs each function on its samples.
fn compute_results(shape: Shape, functions: &[&Function], samples: &[Vec<Operands>]) -> Result<Vec<Vec<f64>>> {
    let calls = functions.iter().zip(samples).map(|(function, samples)| shape.create_call(function, samples)).collect();
    let results = functions.iter().zip(run_module(&shape.format_module(functions), calls)?);
    Ok(results.map(|(function, words)| shape.decode_results(function.signature.as_bytes()[0], &words)).collect())
}

fn check_functions(shape: Shape, functions: &[&'static Function]) -> Result<()> {
    let (format, count) = (shape.format, read_count("SPIRANT_SAMPLE_COUNT").unwrap_or(DEFAULT_SAMPLE_COUNT));
    let flushes_subnormals = detect_flushing(format)?;
    let samples: Vec<Vec<_>> =
        functions.iter().map(|function| iter_samples(function, format, count).collect()).collect();
    let (mut errors, mut failures) = (Vec::new(), Vec::new());
    for ((function, samples), results) in
        functions.iter().zip(&samples).zip(compute_results(shape, functions, &samples)?)
    {
        let may_flush = flushes_subnormals || function.converts_to_float() && detect_flushing(Format::Float)?;
        let mut record = ErrorRecord::new(function, format, may_flush);
        samples.iter().zip(results).for_each(|(&operands, actual)| record.add_result(operands, actual));
        errors.push(format!("{} {:.2}", function.name, record.max_error));
        failures.extend(record.check_limit().err());
    }
    eprintln!("{} (flushes: {flushes_subnormals}): {}", shape.format_type(b'f'), errors.join(", "));
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

fn create_trial(name: String, check: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, move || check().map_err(|error| format!("{error:#}").into()))
}

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for (format, vector_lane_count) in [(Format::Half, 8), (Format::Float, 3), (Format::Double, 2)] {
        for lane_count in [1, vector_lane_count] {
            let is_tested = |function: &&Function| match lane_count {
                _ if function.name.starts_with("narrow") && format == Format::Half => false,
                _ if function.converts_to_float() && format == Format::Float => false,
                1 => format == Format::Float || !function.name.starts_with("half_"),
                _ => VECTOR_FUNCTIONS.contains(&function.name),
            };
            let functions: Vec<_> = FUNCTIONS.iter().filter(is_tested).collect();
            for functions in functions.chunks(FUNCTIONS_PER_TEST).map(<[_]>::to_vec) {
                let name = format!("{}/{lane_count}/{}", format.name(), functions[0].name);
                let check = move || check_functions(Shape { format, lane_count }, &functions);
                trials.push(create_trial(name, check));
            }
        }
    }
    let stride = read_count("SPIRANT_SWEEP_STRIDE");
    let is_swept = |function: &&Function| match stride {
        None => function.name == "sin",
        // Names with an underscore have no `double` builtin.
        Some(_) => function.signature == "ff" && !function.name.contains('_') && !kernels::stores_result(function),
    };
    for function in FUNCTIONS.iter().filter(is_swept) {
        let stride = stride.unwrap_or(DEFAULT_SWEEP_STRIDE) as u64;
        let check = move || sweep::sweep_floats(function, stride, detect_flushing(Format::Float)?);
        trials.push(create_trial(format!("sweep/{}", function.name), check));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

//! The library's errors on models of devices, with and without fusing and flushing.
//!
//! `SPIRANT_SAMPLE_COUNT` sets the number of random samples. `SPIRANT_SWEEP_STRIDE=1` checks every unary `float`
//! function for all operands. Each test prints its largest errors.

mod model;
mod support;
mod sweep;

use libtest_mimic::{Arguments, Failed, Trial};
use model::{BATCH_SIZE, Implementation, list_implementations};
use std::array;
use std::process::ExitCode;
use support::error::ErrorRecord;
use support::format::Format;
use support::functions::{FUNCTIONS, Function};
use support::samples::{iter_samples, read_count};

const DEFAULT_SAMPLE_COUNT: usize = 2000;
const DEFAULT_SWEEP_STRIDE: usize = 1 << 19;

fn measure_samples(function: &'static Function, format: Format, implementation: &Implementation) -> ErrorRecord {
    let mut record = ErrorRecord::new(function, format, implementation.flushes);
    let samples: Vec<_> =
        iter_samples(function, format, read_count("SPIRANT_SAMPLE_COUNT").unwrap_or(DEFAULT_SAMPLE_COUNT)).collect();
    for batch in samples.chunks(BATCH_SIZE) {
        let operands = array::from_fn(|operand| array::from_fn(|index| batch[index % batch.len()][operand]));
        let mut results = [0.0; BATCH_SIZE];
        (implementation.compute_batch)(&operands, &mut results);
        batch.iter().zip(results).for_each(|(&operands, actual)| record.add_result(operands, actual));
    }
    record
}

fn report_errors(name: &str, implementations: &[Implementation], records: &[ErrorRecord]) -> Result<(), Failed> {
    let errors: Vec<_> = records.iter().map(|record| format!("{:.2}", record.max_error)).collect();
    eprintln!("{name}: {}", errors.join(" "));
    implementations.iter().zip(records).try_for_each(|(Implementation { fuses, flushes, .. }, record)| {
        record.check_limit().map_err(|message| format!("{message}; fuses: {fuses}, flushes: {flushes}").into())
    })
}

fn main() -> ExitCode {
    let stride = read_count("SPIRANT_SWEEP_STRIDE").unwrap_or(DEFAULT_SWEEP_STRIDE);
    let mut trials = Vec::new();
    for (function, format) in
        FUNCTIONS.iter().flat_map(|it| [Format::Half, Format::Float, Format::Double].map(|format| (it, format)))
    {
        let implementations = list_implementations(function.name, format);
        if implementations.is_empty() {
            continue;
        }
        if function.signature == "ff" && format == Format::Float {
            for &implementation in &implementations[..2] {
                let name =
                    format!("sweep/{}/{}", if implementation.fuses { "fused" } else { "unfused" }, function.name);
                trials.push(Trial::test(name.clone(), move || {
                    report_errors(&name, &[implementation], &[sweep::sweep_floats(function, implementation, stride)])
                }));
            }
        }
        let name = format!("{}/{}", format.name(), function.name);
        trials.push(Trial::test(name.clone(), move || {
            let records: Vec<_> = implementations.iter().map(|it| measure_samples(function, format, it)).collect();
            report_errors(&name, &implementations, &records)
        }));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

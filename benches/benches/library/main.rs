//! The library's time through each interface, and its allocations. They share one binary, because each binary costs a
//! full LTO link.

mod c_api;

use anyhow::{Result, anyhow};
use criterion::{Criterion, SamplingMode};
use inkwell::context::Context;
use inkwell::module::Module;
use spirant::{Input, Library, Translator};
use spirant_benches::{Allocations, get_workload_path};
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

/// Inputs from real compilers.
const REAL_WORKLOADS: [&str; 2] = ["standard-library.bc", "hashcat.bc"];
const LIBCLC_WORKLOADS: [&str; 4] = ["libclc.bc", "libclc.ll", "libclc-g.bc", "libclc-o3.bc"];

fn main() -> Result<()> {
    let quick = Criterion::default().warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    let mut criterion = quick.nresamples(10_000).configure_from_args();
    let c_translator = c_api::Translator::load()?;
    bench_real_workloads(&mut criterion, &c_translator)?;
    bench_small_kernel(&mut criterion, &c_translator)?;
    criterion.final_summary();
    report_allocations()
}

fn bench_real_workloads(criterion: &mut Criterion, c_translator: &c_api::Translator) -> Result<()> {
    for name in REAL_WORKLOADS {
        let (bitcode, mut translator) = (fs::read(get_workload_path(name)?)?, Translator::default());
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group.bench_function("Rust", |bencher| {
            bencher.iter(|| translator.translate(Input::from_bytes(&bitcode), Vec::new()).expect(name))
        });
        group.bench_function("C", |bencher| bencher.iter(|| c_translator.translate(&bitcode)));
    }
    Ok(())
}

fn bench_small_kernel(criterion: &mut Criterion, c_translator: &c_api::Translator) -> Result<()> {
    let (small, caller) = (fs::read(get_workload_path("small.bc")?)?, fs::read(get_workload_path("calls-libclc.bc")?)?);
    let library = Library::open(get_workload_path("libclc.bc")?)?;
    let context = Context::create();
    let module = Module::parse_bitcode_from_path(get_workload_path("small.bc")?, &context)
        .map_err(|error| anyhow!("{error}"))?;

    let (mut translator, mut output) = (Translator::default(), Vec::new());
    let mut link = |input, libraries: &[&Library]| {
        output.clear();
        translator.link([input], libraries, &mut output).expect("a small kernel")
    };
    let mut group = criterion.benchmark_group("small");
    group.sample_size(30);
    group.bench_function("Rust", |bencher| bencher.iter(|| link(Input::from_bytes(&small), &[])));
    group.bench_function("C", |bencher| bencher.iter(|| c_translator.translate(&small)));
    group.bench_function("inkwell", |bencher| bencher.iter(|| link(Input::from_inkwell(&module), &[])));
    group.bench_function("linked to libclc", |bencher| bencher.iter(|| link(Input::from_bytes(&caller), &[&library])));
    Ok(())
}

/// Counts do not vary from run to run, so they need no statistics. The table goes beside criterion's results.
fn report_allocations() -> Result<()> {
    let mut table = Allocations::HEADER.to_owned();
    for name in LIBCLC_WORKLOADS.into_iter().chain(REAL_WORKLOADS) {
        table += &format!("\n{}", Allocations::measure_translation(&get_workload_path(name)?)?.format_row(name));
    }
    println!("{table}");
    let directory = env::var_os("CRITERION_HOME");
    Ok(directory.map_or(Ok(()), |directory| fs::write(Path::new(&directory).join("allocations.md"), table))?)
}

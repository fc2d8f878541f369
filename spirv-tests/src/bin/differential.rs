//! Compares generated programs on the device with the same IR on the host. Exits with 1 if any differs.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use spirv_tests::differential::{
    Executor, ProgramSpec, check_programs, run_batch_on_device, run_batch_on_host, run_batch_on_vulkan, write_case,
};
use spirv_tests::generate::{Batch, Feature, SeededEntropy};

/// Compares generated programs on the device with the same IR on the host.
#[derive(Parser)]
struct Options {
    /// The first seed
    first: u64,
    /// The number of programs
    #[arg(default_value_t = 1)]
    count: u64,
    /// The number of programs in a module
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u16).range(1..))]
    batch: u16,
    /// Generate only the steps of this feature
    #[arg(long)]
    feature: Option<Feature>,
    /// The number of steps in a program
    #[arg(long, default_value_t = SeededEntropy::STEP_COUNT)]
    steps: u64,
    /// Execute on the host instead of the device, to test the generator and LLVM
    #[arg(long)]
    host: bool,
    /// Execute on Vulkan instead of OpenCL
    #[arg(long, conflicts_with = "host")]
    vulkan: bool,
    /// Reduce each failing program, and write it to DIRECTORY/SEED.ll as a case
    #[arg(long, value_name = "DIRECTORY")]
    reduce: Option<PathBuf>,
    /// Print the programs' IR, and run nothing
    #[arg(long)]
    print: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let create_spec = |seed| ProgramSpec { seed, steps: (0..options.steps).collect(), feature: options.feature };
    let specs: Vec<_> = (options.first..options.first.saturating_add(options.count)).map(create_spec).collect();
    if options.print {
        let programs: Vec<_> = specs.iter().map(ProgramSpec::generate_program).collect();
        let sources = Batch(&programs).format_sources();
        for (role, modules) in [("input", sources.inputs), ("library", sources.libraries)] {
            modules.iter().enumerate().for_each(|(index, module)| println!("; {role} {index}\n{module}"));
        }
        return ExitCode::SUCCESS;
    }
    let executor: Executor = match (options.host, options.vulkan) {
        (true, _) => &run_batch_on_host,
        (_, true) => &run_batch_on_vulkan,
        _ => &run_batch_on_device,
    };
    let mut failure_count = 0;
    for failure in specs.chunks(options.batch.into()).flat_map(|batch| check_programs(batch, executor)) {
        failure_count += 1;
        println!("{failure}");
        if let Some(directory) = &options.reduce {
            let reduced = failure.reduce(executor);
            match write_case(&reduced.spec, reduced.form, directory) {
                Ok(path) => println!("  steps {:?} are in {}", reduced.spec.steps, path.display()),
                Err(error) => eprintln!("cannot write the case to {}: {error:#}", directory.display()),
            }
        }
    }
    println!("{} programs, {failure_count} failed", specs.len());
    if failure_count == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

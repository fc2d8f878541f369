//! `spirant-run` on a real runtime. Each test runs in a process of its own, where it is the first to use OpenCL.

mod device;
mod launch;
mod memory;

use std::env;
use std::process::{Command, ExitCode};

use anyhow::{Context as _, Result, ensure};
use libtest_mimic::{Arguments, Trial};
use spirant_run::{Context, Device};
use spirv_tests::device::select_runtime;
use spirv_tests::tools::{LLVM, compile_opencl, find_llvm_tool, run_command, translate_ir};

/// Names the test that a child process is to run.
const TEST_NAME_VARIABLE: &str = "SPIRANT_LOADER_TEST";
const KERNELS: &str = include_str!("kernels.cl");

type Test = (&'static str, fn() -> Result<()>, Driver);

/// The OpenCL library that a test loads. The mocks forward to the real one.
#[derive(Clone, Copy)]
enum Driver {
    Real,
    /// `tracing_driver.c`, with the lines that it and the test must print.
    Tracing(&'static [&'static str]),
    /// `limited_driver.c`, likewise.
    Limited(&'static [&'static str]),
}

fn main() -> Result<ExitCode> {
    let mut tests = launch::TESTS.iter().chain(memory::TESTS).chain(device::TESTS);
    if let Ok(test_name) = env::var(TEST_NAME_VARIABLE) {
        let (_, body, _) = tests.find(|(name, ..)| *name == test_name).context("unknown test")?;
        return body().map(|()| ExitCode::SUCCESS);
    }
    let trial =
        |test: &'static Test| Trial::test(test.0, || run_in_child(test).map_err(|error| format!("{error:#}").into()));
    Ok(libtest_mimic::run(&Arguments::from_args(), tests.map(trial).collect()).exit_code())
}

fn run_in_child(&(name, _, driver): &Test) -> Result<()> {
    let mut child = Command::new(env::current_exe()?);
    select_runtime(&mut child).env(TEST_NAME_VARIABLE, name);
    let (source, expected) = match driver {
        Driver::Real => return run_command(&mut child, &[]).map(drop),
        Driver::Tracing(lines) => (include_str!("tracing_driver.c"), lines),
        Driver::Limited(lines) => (include_str!("limited_driver.c"), lines),
    };
    let directory = tempfile::tempdir()?;
    let library = directory.path().join("mock_driver.so");
    let flags = ["-shared", "-fPIC", "-x", "c", "-", "-Wl,--no-as-needed", "-l:libOpenCL.so.1", "-o"];
    run_command(find_llvm_tool("clang")?.args(flags).arg(&library), source.as_bytes())?;
    let actual = String::from_utf8(run_command(child.env("OPENCL_DYLIB_PATH", library), &[])?)?;
    ensure!(actual.lines().eq(expected.iter().copied()), "expected {expected:?}, found:\n{actual}");
    Ok(())
}

fn open_context() -> Result<Context> {
    Ok(Context::new(&Device::first().context("the tests need an OpenCL runtime: run scripts/setup.sh")?)?)
}

fn translate_kernels() -> Result<Vec<u8>> {
    translate_ir(&compile_opencl(LLVM, KERNELS, &["-O2"])?, &[])
}

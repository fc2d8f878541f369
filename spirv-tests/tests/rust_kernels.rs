//! Kernels that rustc compiles for the host and for NVPTX, unoptimized and optimized, on both APIs.

#[path = "../programs/rust_functions.rs"]
mod rust_functions;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use spirv_tests::device::{Call, Code, Input, execute_calls};
use spirv_tests::tools::{VULKAN_FLAG, find_tool, get_workspace_root, run_command, translate_ir};

const SEED_COUNT: u32 = 16;

/// A kernel, its work-group size, and the contents of its buffer after one work-group has run.
type Launch = (&'static str, usize, Vec<u32>);

fn create_rustc_command(directory: &Path, level: u32) -> Result<Command> {
    let mut rustc = find_tool("rustc")?;
    rustc.current_dir(get_workspace_root()).args(["--edition=2024", "--crate-type=lib"]);
    rustc.arg(format!("-Copt-level={level}")).arg("--out-dir").arg(directory).arg("-L").arg(directory);
    Ok(rustc)
}

fn check_launches(bitcode_path: &Path, flags: &[String], launches: &[Launch]) -> Result<()> {
    let bitcode = std::fs::read(bitcode_path)?;
    let create_call = |(name, size, expected): &Launch| Call {
        global: vec![*size],
        local: vec![*size],
        args: vec![Input::Buffer(vec![0; expected.len()])],
        ..Call::new(name, 0, &[])
    };
    for target in ["--target-env=opencl", VULKAN_FLAG] {
        let flags: Vec<_> = flags.iter().map(String::as_str).chain([target, "--no-undefined"]).collect();
        let module = translate_ir(&bitcode, &flags).context(target)?;
        let outcome = execute_calls(Code::Spirv(module), launches.iter().map(create_call).collect()).context(target)?;
        for ((name, _, expected), actual) in launches.iter().zip(outcome.memory) {
            ensure!(actual[0] == *expected, "{name} with {target}: expected {expected:?}, found {:?}", actual[0]);
        }
    }
    Ok(())
}

fn check_host_kernels(level: u32) -> Result<()> {
    let directory = tempfile::tempdir()?;
    let library = ["--crate-name=spirant_kernel", "crates/spirant-kernel/src/lib.rs"];
    run_command(create_rustc_command(directory.path(), level)?.args(library), &[])?;
    let program = ["--extern=spirant_kernel", "--emit=llvm-bc", "spirv-tests/programs/kernels.rs"];
    run_command(create_rustc_command(directory.path(), level)?.args(program), &[])?;
    macro_rules! list_launches {
        ($($name:ident)*) => {
            vec![$((stringify!($name), SEED_COUNT as usize, (0..SEED_COUNT).map(rust_functions::$name).collect())),*]
        };
    }
    let mut launches = rust_functions::expand_with_names!(list_launches);
    launches.extend([
        ("broadcast", 4, vec![7, 7, 7, 0]),
        ("accumulate", 4, vec![28; 4]),
        ("panic_before_barriers", 4, vec![33, 32, 21, 0]),
        ("panics", 4, vec![4, 0, 0, 0]),
    ]);
    let flags: Vec<_> = launches.iter().map(|(name, ..)| format!("--kernel={name}")).collect();
    check_launches(&directory.path().join("kernels.bc"), &flags, &launches)
}

#[test]
fn unoptimized_host_kernels_give_the_expected_results() -> Result<()> {
    check_host_kernels(0)
}

#[test]
fn optimized_host_kernels_give_the_expected_results() -> Result<()> {
    check_host_kernels(3)
}

#[test]
fn nvptx_kernel_gives_the_expected_results() -> Result<()> {
    for level in [0, 3] {
        let directory = tempfile::tempdir()?;
        let mut rustc = create_rustc_command(directory.path(), level)?;
        // The kernel ABI is unstable, and the checks of a debug build need `core`.
        rustc.env("RUSTC_BOOTSTRAP", "1").args(["--target=nvptx64-nvidia-cuda", "-Cdebug-assertions=off"]);
        run_command(rustc.args(["--emit=llvm-bc", "spirv-tests/programs/nvptx_kernel.rs"]), &[])?;
        check_launches(&directory.path().join("nvptx_kernel.bc"), &[], &[("broadcast", 4, vec![7, 0, 7, 7])])?;
    }
    Ok(())
}

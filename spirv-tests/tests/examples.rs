//! The commands at the top of the manual's pages for CUDA and Rust print what those pages show, on both APIs.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use spirv_tests::device::select_runtime;
use spirv_tests::tools::{VULKAN_FLAG, find_spirant, find_tool, get_workspace_root, run_command};

/// Splits a command at spaces, and puts the bitcode file that it names in `directory`.
fn parse_arguments(command: &str, directory: &tempfile::TempDir) -> Vec<String> {
    let convert_argument = |argument: &str| match argument.rsplit('=').next().filter(|name| name.ends_with(".bc")) {
        Some(name) => argument.replace(name, &directory.path().join(name).to_string_lossy()),
        None => argument.trim_matches('\'').into(),
    };
    command.split(' ').skip(1).map(convert_argument).collect()
}

/// The page's first transcript is a compiler's command, `spirant run`, and its output.
fn check_transcript(page: &str, mut compiler: Command) -> Result<()> {
    let (text, directory) = (fs::read_to_string(get_workspace_root().join(page))?, tempfile::tempdir()?);
    let lines = text.lines().skip_while(|line| !line.starts_with("    $ ")).map_while(|line| line.strip_prefix("    "));
    let lines: Vec<_> = lines.map(|line| line.trim_start_matches("$ ")).collect();
    let ([compile, run], expected) = lines.split_first_chunk().context("expected two commands")?;
    compiler.current_dir(get_workspace_root()).env("CARGO_TARGET_DIR", directory.path());
    run_command(compiler.args(parse_arguments(compile, &directory)), &[])?;
    for target in ["--target-env=opencl", VULKAN_FLAG] {
        let output =
            run_command(select_runtime(find_spirant()?.args(parse_arguments(run, &directory)).arg(target)), &[]);
        let output = String::from_utf8(output.context(target)?)?;
        ensure!(output.lines().eq(expected.iter().copied()), "{target}: expected {expected:?}, found {output:?}");
    }
    Ok(())
}

#[test]
fn cuda_example_prints_the_documented_output() -> Result<()> {
    check_transcript("docs/cuda.md", find_tool("clang-22")?)
}

#[test]
fn rust_example_prints_the_documented_output() -> Result<()> {
    check_transcript("docs/rust-kernels.md", Command::new(env!("CARGO")))
}

//! The programs in `programs/`, compiled by real front ends at `-O0` and `-O2`, with and without `-g`.
//! Each must be valid with both sets of debug info, which must leave its code and its version as they are.

use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};
use regex_lite::Regex;
use spirv_tests::tools::{VULKAN_FLAG, disassemble_spirv, find_tool, run_command, translate_ir};

const CLANGS: &[&str] = &["clang-15", "clang-19", "clang-22"];
const LATEST_CLANG: &[&str] = &["clang-22"];

/// A file, its compilers and their options. A file named `flat` uses address space 0 for all memory.
const PROGRAMS: [(&str, &[&str], &str); 10] = [
    ("opencl12.cl", CLANGS, "--target=spir64 -cl-std=CL1.2"),
    ("loops.cl", CLANGS, "--target=spir -cl-std=CL1.2"),
    ("opencl20.cl", CLANGS, "--target=spir64 -cl-std=CL2.0"),
    ("enqueue.cl", LATEST_CLANG, "--target=spirv64 -cl-std=CL2.0"),
    ("classes.clcpp", LATEST_CLANG, "--target=spirv64 -cl-std=clc++2021"),
    ("types.clcpp", CLANGS, "--target=spir64 -cl-std=clc++"),
    ("managed.hip", LATEST_CLANG, "-x hip --cuda-device-only -nogpuinc -nogpulib --offload=spirv64"),
    ("sycl.cpp", LATEST_CLANG, "-fsycl -fsycl-device-only"),
    ("flat.c", LATEST_CLANG, "--target=spirv64"),
    ("flat.rs", &["rustc"], "--crate-type=lib"),
];

/// The programs that have a kernel and 64-bit pointers, and neither pipes nor device-side enqueue.
const VULKAN_PROGRAMS: [&str; 4] = ["opencl12.cl", "classes.clcpp", "managed.hip", "sycl.cpp"];

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for (file, compilers, options) in PROGRAMS {
        for &compiler in compilers {
            for (level, debug) in [(0, false), (0, true), (2, false), (2, true)] {
                let name = format!("{file} {compiler} -O{level}{}", if debug { " -g" } else { "" });
                let test = move || {
                    let ir = compile_program(file, compiler, options, level, debug)?;
                    check_debug_info(file, &ir, debug)?;
                    if debug && VULKAN_PROGRAMS.contains(&file) { check_vulkan_debug_info(&ir) } else { Ok(()) }
                };
                trials.push(Trial::test(name, move || test().map_err(|error| format!("{error:#}").into())));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn compile_program(file: &str, compiler: &str, options: &str, level: u32, debug: bool) -> Result<Vec<u8>> {
    let mut command = find_tool(compiler)?;
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/programs"));
    command.args(options.split(' ')).args(debug.then_some("-g")).arg(file);
    // The driver turns debug info off for HIP on SPIR-V.
    if debug && file.ends_with(".hip") {
        command.args(["-Xclang", "-debug-info-kind=limited"]);
    }
    match compiler {
        "rustc" => compile_and_retarget(command.args(["--emit=llvm-ir", &format!("-Copt-level={level}")])),
        _ => run_command(command.args(["-c", "-emit-llvm", &format!("-O{level}"), "-o", "-"]), &[]),
    }
}

/// rustc has no kernel target, so its IR for the host is given one.
fn compile_and_retarget(rustc: &mut Command) -> Result<Vec<u8>> {
    // rustc creates temporary files beside its output, so each compilation needs its own directory.
    let directory = tempfile::tempdir()?;
    let output = directory.path().join("output.ll");
    run_command(rustc.arg("-o").arg(&output), &[])?;
    let ir = std::fs::read_to_string(output)?;
    let ir = Regex::new("(?m)^target .*")?.replace_all(&ir, "");
    Ok(format!("target triple = \"spirv64-unknown-unknown\"\n{ir}").into_bytes())
}

fn check_debug_info(file: &str, ir: &[u8], debug: bool) -> Result<()> {
    let disassemble_with = |flag| {
        let flags: Vec<_> =
            [flag].into_iter().chain(file.starts_with("flat").then_some("--generic-pointers")).collect();
        disassemble_spirv(&translate_ir(ir, &flags)?)
    };
    let stripped = disassemble_with("--strip-debug")?;
    ensure!(!stripped.contains("DebugInfo"), "--strip-debug left debug info");
    for set in ["--spirv-debug-info-version=ocl-100", "--spirv-debug-info-version=nonsemantic-shader-100"] {
        let listing = disassemble_with(set)?;
        for instruction in [" DebugCompilationUnit ", " DebugFunction ", " DebugScope ", " DebugLocalVariable "] {
            ensure!(
                listing.contains(instruction) == debug,
                "{set}: expected the presence of{instruction}to be {debug}"
            );
        }
        ensure!(normalize_listing(&listing)? == normalize_listing(&stripped)?, "{set} changes the version or the code");
    }
    Ok(())
}

fn check_vulkan_debug_info(ir: &[u8]) -> Result<()> {
    let [listing, stripped] =
        [&[VULKAN_FLAG][..], &[VULKAN_FLAG, "--strip-debug"]].map(|flags| disassemble_spirv(&translate_ir(ir, flags)?));
    let (listing, stripped) = (listing?, stripped?);
    ensure!(
        listing.contains(" DebugLine ") && !stripped.contains("DebugInfo"),
        "expected lines unless they are stripped"
    );
    ensure!(normalize_listing(&listing)? == normalize_listing(&stripped)?, "debug info changes the code on Vulkan");
    Ok(())
}

/// The version, and the code without its debug instructions and the numbers of its ids.
fn normalize_listing(listing: &str) -> Result<Vec<String>> {
    let (debug, id) = (Regex::new(r"^Op(No)?Line|OpExtInst %void %\d+ Debug")?, Regex::new(r"%(\w*_)?\d+\b")?);
    let version = listing.lines().filter(|line| line.starts_with("; Version"));
    let code = listing.lines().skip_while(|line| !line.contains(" OpFunction ")).filter(|line| !debug.is_match(line));
    Ok(version.chain(code).map(|line| id.replace_all(line, "%").into_owned()).collect())
}

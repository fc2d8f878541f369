//! The command lines with which real compilers call llvm-spirv and llc.

use crate::support::*;
use spirv_tests::device::{Call, Code, execute_calls};
use spirv_tests::tools::{assemble_spirv, find_tool, run_command, validate_spirv};
use std::os::unix::fs::symlink;

#[test]
fn compiler_command_lines_work_unchanged() {
    let directory = TestDirectory::new();
    let expected = directory.expect_success("spirant in.bc -o -");
    validate_spirv(&expected).unwrap();
    for line in [
        // libclc, and clang for OpenCL and HIP
        "--spirv-max-version=1.1 -o out in.bc",
        "in.bc -o out",
        "--spirv-max-version=1.1 --spirv-ext=+all in.bc -o out",
        // chipStar
        "--spirv-max-version=1.2 in.bc -o out \
         --spirv-ext=-all,+SPV_INTEL_function_pointers,+SPV_INTEL_subgroups,+SPV_EXT_shader_atomic_float_add",
        // Julia
        "in.bc -filetype=obj -o out \
         -spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_relaxed_printf_string_address_space",
        "--spirv-ext=+SPV_KHR_expect_assume --spirv-debug-info-version=ocl-100 -o out in.bc",
        // AdaptiveCpp
        "-o=out -spirv-max-version=1.3 -spirv-ext=-all,+SPV_EXT_shader_atomic_float_min_max,+SPV_KHR_linkonce_odr \
         -spirv-allow-extra-diexpressions -spirv-allow-unknown-intrinsics=llvm.genx. in.bc",
        // llvm-spirv's flags that have no effect
        "--spirv-target-env CL2.0 -spirv-target-env=SPV-IR --spirv-mem2reg=false in.bc -o out",
        // numba-dpex
        "--spirv-ext=+SPV_EXT_shader_atomic_float_add --spirv-ext=+SPV_INTEL_variable_length_array -o out in.bc",
        // llc
        "-O0 -mtriple=spirv64v1.4-unknown-unknown --spirv-ext=all -verify-machineinstrs -filetype obj in.ll -o out",
        "--O3 --mtriple spirv64 -spirv-ext khr --filetype=obj --o=out in.bc",
        "-S -filetype=obj -mtriple=spirv32-unknown-unknown -march=spirv64 in.bc -o out",
        "-O=2 -march=spirv64 -spirv-ext -all -j2 -oout.spv --o out -- in.bc",
    ] {
        assert_eq!(directory.expect_success(&format!("spirant {line} && cat out && rm out")), expected, "{line}");
    }
}

#[test]
fn unsupported_flags_suggest_an_alternative() {
    let directory = TestDirectory::new();
    for (flag, message) in [
        ("-r", "use `llvm-spirv -r`"),
        ("--spirv-text", "use -S"),
        ("-to-binary", "use spirv-as"),
        ("-s", "use `llvm-spirv -s`"),
        ("--spec-const=1:i32:2", "`--spec-const` is not supported"),
        ("-spirv-max-version=1.7", "from 1.0 to 1.6"),
        ("-filetype=null", "obj, asm"),
        ("--spirv-target-env=vulkan1.3", "CL1.2, CL2.0, SPV-IR"),
        ("--spirv-mem2reg=vulkan", "not a boolean"),
        ("-mtriple=spirv64-unknown-vulkan1.3 -march=spirv64", "vulkan1.3"),
        ("-O4", "0, 1, 2, 3"),
        ("-mtriple=x86_64", "triple `x86_64`"),
        ("-mtriple=spirv64-unknown-vulkan1.3", "vulkan1.3"),
        ("-spirv-max-versoin=1.2", "--spirv-max-version"),
        ("-opaque-pointers", "--opaque-pointers"),
    ] {
        directory.expect_error(&format!("spirant in.bc {flag}"), message);
    }
}

/// Runs clang with only spirant on its `PATH`, under the name that this version looks for.
fn compile_with_clang(version: u32, source: &str, flags: &str) -> Vec<u8> {
    let directory = TestDirectory::new();
    let name = if version < 19 { "llvm-spirv".into() } else { format!("llvm-spirv-{version}") };
    symlink(SPIRANT, directory.get_path(&name)).unwrap();
    let mut clang = find_tool(&format!("clang-{version}")).unwrap();
    clang.arg("-B").arg(directory.get_path("")).args(flags.split(' ')).args(["-", "-o", "out"]);
    run_command(clang.env("PATH", directory.get_path("")).current_dir(directory.get_path("")), source.as_bytes())
        .unwrap();
    let output = directory.read_file("out");
    let module = if flags.ends_with("-S") { assemble_spirv(&decode_text(&output), "1.1").unwrap() } else { output };
    validate_spirv(&module).unwrap();
    module
}

fn run_test_kernel(module: Vec<u8>) -> Vec<u32> {
    execute_calls(Code::Spirv(module), vec![Call::new("test", 1, &[6])]).unwrap().memory.remove(0).remove(0)
}

#[test]
fn clang_compiles_opencl_through_spirant() {
    let source = "kernel void test(global int *out, global int *in) { out[get_global_id(0)] = mul24(*in, 7); }";
    for (version, flags) in [(15, "-O0"), (19, "-O0"), (19, "-O2 -g"), (19, "-S")] {
        assert_eq!(
            run_test_kernel(compile_with_clang(version, source, &format!("-x cl --target=spirv64 -c {flags}"))),
            [42],
            "{flags}"
        );
    }
}

#[test]
fn clang_compiles_hip_through_spirant() {
    let source = r#"struct dim3 { unsigned x, y, z; };
        extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
        extern "C" __attribute__((global)) void test(int *out, int *in) { *out = *in * 7; }"#;
    let hip = "-x hip --offload=spirv64 --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib -c";
    for flags in ["-O0", "-O2", "-O2 -g"] {
        assert_eq!(run_test_kernel(compile_with_clang(22, source, &format!("{hip} {flags}"))), [42], "{flags}");
    }
}

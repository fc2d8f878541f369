//! The header and both libraries, as C programs use them.

use spirv_tests::device::{Call, Code, execute_calls};
use spirv_tests::tools::{
    LLVM, build_package, capture_output, compile_opencl, find_llvm_tool, find_tool, run_command, validate_spirv,
};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];

fn get_crate_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Compiles `source` against `library`, and returns the directory that holds the program.
fn compile_c(source: &str, library: &str) -> TempDir {
    let (built, directory) = (build_package("spirant-capi", &["--lib"]).unwrap(), tempfile::tempdir().unwrap());
    let mut cc = find_tool("cc").unwrap();
    cc.args(WARNINGS).arg("-I").arg(get_crate_path("include")).arg(get_crate_path(source)).arg(built.join(library));
    run_command(cc.args(["-lm", "-pthread", "-o", "program"]).current_dir(&directory), &[]).unwrap();
    directory
}

fn create_valgrind_command(directory: &TempDir) -> Command {
    let mut valgrind = find_tool("valgrind").unwrap();
    valgrind.args(["--quiet", "--error-exitcode=99", "--leak-check=full", "./program"]).current_dir(directory);
    valgrind
}

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file(get_crate_path("cbindgen.toml")).unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(get_crate_path("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    if env::var_os("SPIRANT_BLESS").is_some() {
        fs::write(get_crate_path("include/spirant.h"), &header).unwrap();
    }
    assert!(fs::read(get_crate_path("include/spirant.h")).unwrap() == header, "run this test with SPIRANT_BLESS=1");
    for (language, standard) in [("c", "-std=c99"), ("c++", "-std=c++11")] {
        let mut clang = find_llvm_tool("clang").unwrap();
        run_command(clang.args(WARNINGS).args(["-fsyntax-only", standard, "-x", language, "-"]), &header).unwrap();
    }
}

#[test]
fn the_shared_library_keeps_the_contract() {
    let directory = compile_c("tests/contract.c", "libspirant.so");
    let printed = run_command(&mut create_valgrind_command(&directory), &[]).unwrap();
    assert_eq!(printed, concat!(env!("CARGO_PKG_VERSION"), "\n").as_bytes());
}

#[test]
fn the_example_links_a_kernel_with_the_static_library() {
    let directory = compile_c("examples/link.c", "libspirant.a");
    let kernel = "int triple(int); kernel void test(global int *out, global int *in) { *out = triple(*in); }";
    for (name, source) in [("kernel.bc", kernel), ("library.bc", "int triple(int x) { return 3 * x; }")] {
        fs::write(directory.path().join(name), compile_opencl(LLVM, source, &["-O2", "-cl-kernel-arg-info"]).unwrap())
            .unwrap();
    }
    let printed =
        run_command(create_valgrind_command(&directory).args(["out.spv", "kernel.bc", "library.bc"]), &[]).unwrap();
    assert_eq!(String::from_utf8(printed).unwrap(), "SPIR-V 1.0\nkernel test\n  int* out\n  int* in\n");
    let module = fs::read(directory.path().join("out.spv")).unwrap();
    validate_spirv(&module).unwrap();
    assert_eq!(execute_calls(Code::Spirv(module), vec![Call::new("test", 1, &[14])]).unwrap().memory[0][0], [42]);

    let failed =
        capture_output(create_valgrind_command(&directory).args(["out.spv", "kernel.bc", "absent.bc"]), &[]).unwrap();
    assert_eq!((failed.status.code(), failed.stderr.starts_with(b"absent.bc: ")), (Some(1), true));
}

//! Compiles this crate a second time, to LLVM bitcode.

use std::env;
use std::path::Path;
use std::process::Command;

/// The default pipeline consults the cost model of the host's CPU. These passes only inline, unroll and fold, so the
/// result has the branches and the selects of the source on every host.
const PASSES: &str = "cgscc(inline,function(lower-expect,sroa,early-cse,CFG,loop(loop-rotate,loop-unroll-full),\
    instsimplify,sroa,sccp,early-cse,instsimplify,adce,CFG)),globaldce,strip";
const SIMPLIFY_CFG: &str = "simplifycfg<no-speculate-blocks;no-switch-range-to-icmp>";
const LLVM_ARGUMENTS: &str = "-inline-threshold=100000 -inlinehint-threshold=100000 -unroll-threshold=100000 \
    -enable-noalias-to-md-conversion=false";

fn main() {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-check-cfg=cfg(spirant_device)");
    let get_variable = |name| env::var_os(name).unwrap_or_else(|| panic!("cargo did not set {name}"));
    let status = Command::new(get_variable("RUSTC"))
        .args(["src/lib.rs", "--crate-name=spirant_math", "--crate-type=rlib", "--edition=2024"])
        .args(["--cfg=spirant_device", "--emit=llvm-bc", "--cap-lints=allow"])
        .args(["-Copt-level=2", "-Cpanic=abort", "-Ccodegen-units=1", "-Cno-prepopulate-passes"])
        .arg(format!("-Cpasses={}", PASSES.replace("CFG", SIMPLIFY_CFG)))
        .arg(format!("-Cllvm-args={LLVM_ARGUMENTS}"))
        .arg("-o")
        .arg(Path::new(&get_variable("OUT_DIR")).join("math.bc"))
        .status()
        .expect("cannot start rustc");
    assert!(status.success(), "rustc could not compile the device library: {status}");
}

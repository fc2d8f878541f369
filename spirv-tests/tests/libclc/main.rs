//! Tests of the translated libclc in its consumers. `scripts/check-libclc.sh` builds the inputs and runs them.

mod math;
mod mesa;
mod optimized;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use spirv_tests::tools::{assemble_spirv, disassemble_spirv, find_spirant, run_command, validate_spirv};

/// The flag that libclc's own build passes.
const VERSION: &str = "--spirv-max-version=1.1";
const PREFIX: &str = "clc";

fn get_environment_path(name: &str) -> Result<PathBuf> {
    env::var_os(name).map(PathBuf::from).with_context(|| format!("{name} is not set: run scripts/check-libclc.sh"))
}

fn get_workload_path(name: &str) -> Result<PathBuf> {
    Ok(get_environment_path("WORKLOADS")?.join(name))
}

/// Translates as libclc's build does, without validating, which takes long at this size.
fn translate_unvalidated(mut translator: Command, ir: &[u8]) -> Result<Vec<u8>> {
    run_command(translator.args([VERSION, "-", "-o", "-"]), ir)
}

/// The module with [`PREFIX`] before each mangled name, as Intel's runtime replaces functions whose names it knows.
fn prefix_mangled_names(module: &[u8]) -> Result<Vec<u8>> {
    let version = format!("{}.{}", module[6], module[5]);
    assemble_spirv(&disassemble_spirv(module)?.replace("\"_Z", &format!("\"{PREFIX}_Z")), &version)
}

fn collect_exports(module: &[u8]) -> Result<BTreeSet<String>> {
    let text = disassemble_spirv(module)?;
    let names = text.lines().filter_map(|line| line.split_once("LinkageAttributes ")?.1.strip_suffix(" Export"));
    Ok(names.map(String::from).collect())
}

#[test]
#[ignore = "run scripts/check-libclc.sh"]
fn is_valid_and_exports_what_the_peer_does() -> Result<()> {
    for name in ["libclc.bc", "libclc-32.bc"] {
        let ir = fs::read(get_workload_path(name)?)?;
        let module = translate_unvalidated(find_spirant()?, &ir)?;
        validate_spirv(&module).context(name)?;
        let (actual, expected) = (
            collect_exports(&module)?,
            collect_exports(&translate_unvalidated(Command::new(get_environment_path("LLVM_SPIRV")?), &ir)?)?,
        );
        let differing: Vec<_> = actual.symmetric_difference(&expected).collect();
        ensure!(differing.is_empty(), "{name}: only one translator exports {differing:?}");
        ensure!(actual.len() > 1000, "{name}: expected over 1000 exports, found {}", actual.len());
        println!("{name} is valid, and exports the peer's {} names", actual.len());
    }
    Ok(())
}

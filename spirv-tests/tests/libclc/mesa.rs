//! Mesa's libclc as rusticl's library, and linked to kernels for another runtime. Each consumer also gets a module
//! with one broken function, which shows that it computes with our code and not with its own.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use spirv_tests::device::{self, Code, Request};
use spirv_tests::tools::{LLVM, compile_opencl, find_spirant, find_tool, run_command};

use crate::math::{FUNCTION_COUNT, POINT_COUNT, Precision};
use crate::{PREFIX, get_workload_path, prefix_mangled_names, translate_unvalidated};

/// For each call, the contents of its buffers.
type Memory = Vec<Vec<Vec<u32>>>;

/// libclc, with a `cosh` that returns its argument.
fn build_faulty_library() -> Result<Vec<u8>> {
    let mut text = fs::read_to_string(get_workload_path("libclc.ll")?)?;
    for (ty, name) in [("float", "_Z4coshf"), ("double", "_Z4coshd")] {
        let head = format!("define spir_func {ty} @{name}(");
        ensure!(text.contains(&head), "libclc does not define {name}");
        text = text.replace(&head, &format!("{head}{ty} %x) {{\nret {ty} %x\n}}\ndefine spir_func {ty} @old{name}("));
    }
    translate_unvalidated(find_spirant()?, text.as_bytes())
}

fn check_consumer(precisions: &[Precision], consumer: impl Fn(&[u8], Precision) -> Result<Memory>) -> Result<()> {
    let (intact, broken) =
        (translate_unvalidated(find_spirant()?, &fs::read(get_workload_path("libclc.bc")?)?)?, build_faulty_library()?);
    for &precision in precisions {
        let mismatches = precision.find_mismatches(&consumer(&intact, precision)?);
        ensure!(mismatches.is_empty(), "{precision:?}: {mismatches:#?}");
        let mismatches = precision.find_mismatches(&consumer(&broken, precision)?);
        ensure!(
            matches!(mismatches[..], [("cosh", _)]),
            "{precision:?}: expected a mismatch in cosh only, found {mismatches:#?}"
        );
        println!(
            "{precision:?}: {FUNCTION_COUNT} functions are right at {POINT_COUNT} points each, and a broken cosh is caught"
        );
    }
    Ok(())
}

/// Rusticl loads libclc from a fixed path, so it runs in a mount namespace with the library overlaid on `/usr/lib`.
fn run_on_rusticl(library: &[u8], precision: Precision) -> Result<Memory> {
    let directory = tempfile::tempdir()?;
    let [overlay, vendors, response] = ["lib", "vendors", "answer"].map(|name| directory.path().join(name));
    fs::create_dir_all(overlay.join("clc"))?;
    fs::write(overlay.join("clc/spirv64-mesa3d-.spv"), library)?;
    let driver = get_workload_path("packages/mesa-opencl-icd/usr/lib/x86_64-linux-gnu/libRusticlOpenCL.so.1")?;
    fs::create_dir(&vendors)?;
    fs::write(vendors.join("rusticl.icd"), driver.as_os_str().as_encoded_bytes())?;

    let mut worker = Command::new("unshare");
    let mount = r#"mount -t overlay overlay -o "lowerdir=$0:/usr/lib" /usr/lib && exec "$@""#;
    worker.args(["--map-root-user", "--mount", "sh", "-c", mount]).arg(overlay);
    worker.arg(env!("CARGO_BIN_EXE_device-worker")).arg(&response).env("OCL_ICD_VENDORS", vendors);
    // With its cache on, Mesa may never read the library.
    worker.envs([("RUSTICL_ENABLE", "llvmpipe"), ("MESA_SHADER_CACHE_DISABLE", "true")]);
    let code = Code::Source { text: precision.generate_source(None), options: String::new() };
    run_command(&mut worker, &serde_json::to_vec(&Request::Run(code, precision.generate_calls()))?)?;
    Ok(serde_json::from_slice(&fs::read(response)?)?)
}

fn run_linked(library: &[u8], precision: Precision) -> Result<Memory> {
    let directory = tempfile::tempdir()?;
    let [kernels, renamed, output] =
        ["kernels.spv", "library.spv", "linked.spv"].map(|name| directory.path().join(name));
    fs::write(&renamed, prefix_mangled_names(library)?)?;
    let source = compile_opencl(LLVM, &precision.generate_source(Some(PREFIX)), &["-O2"])?;
    fs::write(&kernels, translate_unvalidated(find_spirant()?, &source)?)?;
    // libclc imports one function that nothing defines.
    let flags = ["--allow-partial-linkage", "--use-highest-version", "-o"];
    run_command(find_tool("spirv-link")?.args([kernels, renamed]).args(flags).arg(&output), &[])?;
    Ok(device::execute_calls(Code::Spirv(fs::read(output)?), precision.generate_calls())?.memory)
}

#[test]
#[ignore = "run scripts/check-libclc.sh"]
fn serves_rusticl() -> Result<()> {
    // Rusticl has no double precision.
    check_consumer(&[Precision::Float], run_on_rusticl)
}

#[test]
#[ignore = "run scripts/check-libclc.sh"]
fn serves_kernels_through_spirv_link() -> Result<()> {
    check_consumer(&[Precision::Float, Precision::Double], run_linked)
}

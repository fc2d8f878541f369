//! Compares spirant's output with llvm-spirv's, on the realistic kernels and libclc: its size, the driver's time to
//! build it, and the kernel's time. `scripts/bench.sh quality` runs this, and makes a table of the JSON.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context as _, Result};
use serde::Serialize;
use spirant_run::{Context, Device, Module};
use spirv_tests::case;
use spirv_tests::device::{Call, Input};
use spirv_tests::launch::launch_call;
use spirv_tests::tools::{compile_opencl, find_spirant, find_tool, get_workspace_root, run_command};

/// The factor by which the work size of each case is multiplied.
const WORK_SCALE: usize = 64;
const BUILD_COUNT: usize = 7;
const LAUNCH_COUNT: usize = 31;

/// Each pair is spirant's figure, then the peer's. Times are in seconds.
#[derive(Serialize)]
struct Measurements {
    name: String,
    bytes: [usize; 2],
    build: Option<[f64; 2]>,
    run: Option<[f64; 2]>,
}

fn main() -> Result<()> {
    let context = Context::new(&Device::first()?)?;
    let version = String::from_utf8(run_command(create_peer_command()?.arg("--version"), &[])?)?;
    let version = version.split_once("LLVM version ").and_then(|(_, rest)| rest.split('.').next()?.parse().ok());
    let version = version.context("expected `LLVM version N` in the output of `$LLVM_SPIRV --version`")?;

    let cases = fs::read_dir(get_workspace_root().join("spirv-tests/cases/realistic"))?;
    let mut paths = cases.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let mut modules = Vec::new();
    for path in paths {
        let (name, source) = (path.file_name().unwrap_or_default().display(), fs::read_to_string(&path)?);
        eprintln!("quality: {name}");
        // llvm-spirv rejects much optimized IR.
        let level = ["-O2", "-O0"].into_iter().find_map(|level| {
            Some((level, compile_opencl(version, &source, &[level]).and_then(|ir| translate_with_both(&ir)).ok()?))
        });
        let (level, pair) = level.with_context(|| format!("{name} fails to translate at both -O2 and -O0"))?;
        let call = scale_call(case::parse_call(&source)?);
        modules.push(measure_modules(&context, format!("`{name}` {level}"), &pair, &call)?);
    }
    modules.extend(measure_libclc(&context, version)?);
    println!("{}", serde_json::json!({"device": context.device().platform, "modules": modules}));
    Ok(())
}

/// Intel's runtime builds all of libclc from neither translator, so the times are of the part that a kernel reaches.
fn measure_libclc(context: &Context, version: u32) -> Result<[Measurements; 2]> {
    let workloads = get_environment_variable("WORKLOADS")?;
    let [kernel, library] = ["calls-libclc.bc", "libclc.bc"].map(|name| format!("{workloads}/{name}"));
    let linked = run_command(
        find_tool(&format!("llvm-link-{version}"))?.args(["--only-needed", "--internalize", &kernel, &library]),
        &[],
    )?;
    // Intel's runtime would replace the functions whose names it knows.
    let stripped = run_command(find_tool(&format!("opt-{version}"))?.arg("-passes=strip"), &linked)?;
    let values: Vec<_> = (3..1027u16).map(|value| f32::from(value).to_bits()).collect();
    let call = Call {
        offset: [0; 3],
        kernel: "gamma_power".into(),
        global: vec![values.len()],
        local: vec![],
        args: vec![Input::Buffer(values)],
    };
    let part = measure_modules(
        context,
        "`calls-libclc.bc`, linked".into(),
        &translate_with_both(&stripped)?,
        &scale_call(call),
    )?;
    let bytes = translate_with_both(&fs::read(library)?)?.map(|module| module.len());
    Ok([part, Measurements { name: "`libclc.bc`".into(), bytes, build: None, run: None }])
}

fn get_environment_variable(name: &str) -> Result<String> {
    env::var(name).with_context(|| format!("{name} is not set: run scripts/bench.sh quality"))
}

fn create_peer_command() -> Result<Command> {
    get_environment_variable("LLVM_SPIRV").map(Command::new)
}

fn translate_with_both(ir: &[u8]) -> Result<[Vec<u8>; 2]> {
    let arguments = ["-", "-o", "-", "--spirv-max-version=1.2"];
    Ok([run_command(find_spirant()?.args(arguments), ir)?, run_command(create_peer_command()?.args(arguments), ir)?])
}

/// The call with its last dimension and its buffers repeated, which every realistic kernel allows.
fn scale_call(mut call: Call) -> Call {
    call.global.iter_mut().rev().take(1).for_each(|size| *size *= WORK_SCALE);
    for argument in &mut call.args {
        if let Input::Buffer(words) = argument {
            *words = words.repeat(WORK_SCALE);
        }
    }
    call
}

fn measure_modules(context: &Context, name: String, pair: &[Vec<u8>; 2], call: &Call) -> Result<Measurements> {
    let modules = [Module::parse(&pair[0])?, Module::parse(&pair[1])?];
    let build = |index: usize| context.program_from_module(&modules[index], "");
    let programs = [build(0)?, build(1)?];
    let run = measure_minimum_times(LAUNCH_COUNT, |index| Ok(launch_call(context, &programs[index], call)?.1))?;
    let build = measure_minimum_times(BUILD_COUNT, |index| {
        let start = Instant::now();
        Ok(build(index).map(|_| start.elapsed())?)
    });
    Ok(Measurements { name, bytes: pair.each_ref().map(Vec::len), build: Some(build?), run: Some(run) })
}

/// Interleaves the two modules, alternating their order. Takes the minimum, since noise only adds time.
fn measure_minimum_times(round_count: usize, mut time: impl FnMut(usize) -> Result<Duration>) -> Result<[f64; 2]> {
    let mut times = [Duration::MAX; 2];
    for index in (0..round_count).flat_map(|round| [round % 2, 1 - round % 2]) {
        times[index] = time(index)?.min(times[index]);
    }
    Ok(times.map(|time| time.as_secs_f64()))
}

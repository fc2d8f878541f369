//! Times the kernels of `benches/gpu` on one GPU: from source on its OpenCL driver, and through spirant on Vulkan.
//!
//! Usage: `gpu NAME.cl...`, with the bitcode of each kernel in `NAME.bc`.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context as _, Result, ensure};
use spirant_run::{Arg, Context, Device, Range, vulkan};
use spirv_tests::case::parse_call;
use spirv_tests::tools::{find_spirant, run_command};

const ELEMENT_COUNT: usize = 1 << 24;
const LAUNCH_COUNT: usize = 20;
/// The largest difference between two results, as a fraction of the largest expected magnitude.
const TOLERANCE: f32 = 1e-4;

fn main() -> Result<()> {
    let device = vulkan::Device::first()?;
    let vendor_device = Device::all()?.into_iter().find(|candidate| candidate.name == device.name);
    let vendor_device = vendor_device.with_context(|| format!("no OpenCL device has the name {}", device.name))?;
    let contexts = (Context::new(&vendor_device)?, vulkan::Context::new(&device)?);
    let flags = String::from_utf8(run_command(find_spirant()?.args(["devices", "--flags", "vulkan"]), &[])?)?;
    let mut generator = fastrand::Rng::with_seed(1);
    let input: Vec<_> = (0..ELEMENT_COUNT).map(|_| generator.f32()).collect();

    let paths: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    let mut log_sum = 0.0;
    println!("| kernel | OpenCL, ms | spirant |\n|---|--:|--:|");
    for path in &paths {
        let name = path.file_stem().unwrap_or_default().display();
        let [vendor_time, time] = time_kernel(path, &contexts, &flags, &input).with_context(|| name.to_string())?;
        let ratio = time.div_duration_f64(vendor_time);
        println!("| {name} | {:.3} | {ratio:.2} |", 1e3 * vendor_time.as_secs_f64());
        log_sum += ratio.ln();
    }
    println!("| geometric mean | | {:.2} |", (log_sum / paths.len() as f64).exp());
    Ok(())
}

/// Returns the shortest time on OpenCL and on Vulkan. Fails if their results differ.
fn time_kernel(
    path: &Path,
    (opencl, vulkan): &(Context, vulkan::Context),
    flags: &str,
    input: &[f32],
) -> Result<[Duration; 2]> {
    let source = fs::read_to_string(path)?;
    let (call, zeros) = (parse_call(&source)?, vec![0.0f32; ELEMENT_COUNT]);
    let range = Range::new(&call.global).local(&call.local);

    let program = opencl.program_from_source(&source, "")?;
    let (kernel, buffers) = (program.kernel("test")?, [opencl.buffer(&zeros)?, opencl.buffer(input)?]);
    let vendor_time = measure_minimum_time(|| kernel.run(&range, &buffers.each_ref().map(Arg::Buffer)))?;
    let expected = buffers[0].read::<f32>()?;

    let mut translator = find_spirant()?;
    translator.arg(path.with_extension("bc")).args(flags.split_whitespace()).args(["-o", "-"]);
    let program = vulkan.program(&run_command(&mut translator, &[])?)?;
    let buffers = [vulkan.buffer(&zeros)?, vulkan.buffer(input)?];
    let time = measure_minimum_time(|| program.run("test", &range, &buffers.each_ref().map(vulkan::Arg::Buffer)))?;

    let max_error = TOLERANCE * expected.iter().fold(0.0, |max, value| value.abs().max(max));
    for (index, (actual, expected)) in buffers[0].read::<f32>()?.into_iter().zip(expected).enumerate() {
        ensure!((actual - expected).abs() <= max_error, "element {index}: expected {expected}, found {actual}");
    }
    Ok([vendor_time, time])
}

fn measure_minimum_time(launch: impl Fn() -> spirant_run::Result<Duration>) -> Result<Duration> {
    (0..LAUNCH_COUNT).try_fold(Duration::MAX, |minimum, _| Ok(minimum.min(launch()?)))
}

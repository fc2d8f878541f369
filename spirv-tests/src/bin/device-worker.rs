//! The process that loads the driver. It reads a request from standard input, and writes the answer to the named file.

use std::process::ExitCode;
use std::{env, fs, io};

use anyhow::{Context as _, Result};
use spirant_run::{Context, Device, Module, vulkan};
use spirv_tests::device::{Code, Description, Request};
use spirv_tests::launch::{launch_call, launch_vulkan_call};

fn main() -> ExitCode {
    serve().inspect_err(|error| eprintln!("{error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn serve() -> Result<()> {
    let path = env::args_os().nth(1).context("usage: device-worker ANSWER <REQUEST")?;
    let request = serde_json::from_reader(io::stdin().lock())?;
    if let Request::Run(Code::Spirv(binary), calls) = &request
        && let Some(module) = Module::parse(binary).ok().filter(Module::is_vulkan)
    {
        let device = vulkan::Device::first().context("the tests need a Vulkan driver: run scripts/setup.sh")?;
        let context = vulkan::Context::new(&device)?;
        let program = context.program_from_module(&module)?;
        let memory: Result<Vec<_>> = calls.iter().map(|call| launch_vulkan_call(&context, &program, call)).collect();
        return Ok(fs::write(path, serde_json::to_vec(&memory?)?)?);
    }
    // A device that takes no SPIR-V can still compile OpenCL C.
    let device = Device::first().or_else(|_| Device::all().map(|mut devices| devices.remove(0)));
    let device = device.context("the tests need an OpenCL runtime: run scripts/setup.sh")?;
    let answer = match request {
        Request::Describe => {
            serde_json::to_vec(&Description { platform: device.platform, extensions: device.extensions })?
        }
        Request::Run(code, calls) => {
            let context = Context::new(&device)?;
            let program = match code {
                Code::Spirv(module) => context.program(&module)?,
                Code::Source { text, options } => context.program_from_source(&text, &options)?,
            };
            let memory: Result<Vec<_>> =
                calls.iter().map(|call| Ok(launch_call(&context, &program, call)?.0)).collect();
            serde_json::to_vec(&memory?)?
        }
    };
    Ok(fs::write(path, answer)?)
}

//! Running kernels on a real OpenCL or Vulkan driver. Each job has a process of its own, since a driver may crash or hang.

use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::tools::{WorkspaceBinary, get_tools_directory, run_command};

/// A program for the device.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Code {
    /// A SPIR-V module.
    Spirv(Vec<u8>),
    /// OpenCL C, for the runtime's own compiler.
    Source {
        /// The source.
        text: String,
        /// Its build options.
        options: String,
    },
}

/// An argument of a kernel.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    /// A buffer with these contents.
    Buffer(Vec<u32>),
    /// These bytes, by value.
    Value(Vec<u8>),
    /// This many bytes of local memory.
    Local(usize),
    /// An image.
    Image {
        /// Its layout, as `spirant run` takes it.
        layout: String,
        /// The texels, row by row.
        words: Vec<u32>,
    },
    /// A sampler, by its modes as `spirant run` takes them.
    Sampler(String),
}

/// One launch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    /// The kernel's name.
    pub kernel: String,
    /// The global size.
    pub global: Vec<usize>,
    /// The local size; empty leaves it to the runtime.
    pub local: Vec<usize>,
    /// The global id of the first work-item.
    #[serde(default)]
    pub offset: [usize; 3],
    /// The arguments.
    pub args: Vec<Input>,
}

impl Call {
    /// One work-item of `kernel(global out, global in)`, with `out_words` zeroes in `out`.
    pub fn new(kernel: &str, out_words: usize, input: &[u32]) -> Self {
        let args = vec![Input::Buffer(vec![0; out_words]), Input::Buffer(input.to_vec())];
        Self { kernel: kernel.to_owned(), global: vec![1], local: vec![1], offset: [0; 3], args }
    }
}

/// The results of a job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// For each call, the final contents of each of its buffers and images.
    pub memory: Vec<Vec<Vec<u32>>>,
    /// The kernels' printf output.
    pub printed: String,
}

/// The device that jobs run on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Description {
    /// The name of its platform.
    pub platform: String,
    /// Its extensions and optional OpenCL C features.
    pub extensions: Vec<String>,
}

/// A request to the worker process.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// A [`Description`].
    Describe,
    /// An [`Outcome`]'s memory.
    Run(Code, Vec<Call>),
}

/// Builds a program once, and makes the calls in order.
pub fn execute_calls(code: Code, calls: Vec<Call>) -> Result<Outcome> {
    execute_calls_with_env(code, calls, &[])
}

/// Like [`execute_calls`], with these variables in the runtime's environment.
pub fn execute_calls_with_env(code: Code, calls: Vec<Call>, environment: &[(&str, &str)]) -> Result<Outcome> {
    let (memory, printed) = send_request(&Request::Run(code, calls), environment)?;
    Ok(Outcome { memory, printed })
}

/// The device that jobs run on.
pub fn describe_device() -> Result<&'static Description> {
    static DEVICE: OnceLock<Result<Description>> = OnceLock::new();
    DEVICE.get_or_init(|| Ok(send_request(&Request::Describe, &[])?.0)).as_ref().map_err(|error| anyhow!("{error:#}"))
}

/// Points a command at the drivers that `scripts/setup.sh` installed, unless the environment selects others.
pub fn select_runtime(command: &mut Command) -> &mut Command {
    for (variable, name) in [("OCL_ICD_VENDORS", "vendors"), ("VK_DRIVER_FILES", "lavapipe.json")] {
        let path = get_tools_directory().join(name);
        if env::var_os(variable).is_none() && path.exists() {
            command.env(variable, path);
        }
    }
    command
}

/// The worker's response, and its standard output, which belongs to the kernels.
fn send_request<T: DeserializeOwned>(request: &Request, environment: &[(&str, &str)]) -> Result<(T, String)> {
    static WORKER: WorkspaceBinary = WorkspaceBinary::new("spirv-tests", "device-worker", "SPIRANT_DEVICE_WORKER");
    let response = tempfile::NamedTempFile::new()?;
    let mut worker = WORKER.create_command()?;
    // The layer reports to standard output. `VK_INSTANCE_LAYERS=` disables it.
    if env::var_os("VK_INSTANCE_LAYERS").is_none() {
        worker.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    }
    // Debian 12's layer rejects valid debug types. A recent `spirv-val` has checked the module.
    const VALIDATOR_MESSAGES: [&str; 2] = [
        "UNASSIGNED-CoreValidation-Shader-InconsistentSpirv",
        "VUID-VkPipelineShaderStageCreateInfo-pSpecializationInfo-06719",
    ];
    const DEBUG_SET: &[u8] = b"NonSemantic.Shader.DebugInfo";
    if matches!(request, Request::Run(Code::Spirv(module), _) if module.windows(DEBUG_SET.len()).any(|it| it == DEBUG_SET))
    {
        worker.env("VK_LAYER_MESSAGE_ID_FILTER", VALIDATOR_MESSAGES.join(":"));
    }
    select_runtime(&mut worker).envs(environment.iter().copied()).arg(response.path());
    let printed = run_command(&mut worker, &serde_json::to_vec(request)?)?;
    let printed = String::from_utf8_lossy(&printed).into_owned();
    ensure!(!printed.contains("Validation Error"), "{printed}");
    Ok((serde_json::from_slice(&fs::read(response.path())?)?, printed))
}

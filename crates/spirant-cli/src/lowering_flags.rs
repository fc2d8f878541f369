//! The flags that translation and `spirant run` share, and their conversion to [`Options`].

use clap::builder::ArgAction;
use clap::{Args, ValueEnum};
use spirant::{DebugInfo, Extension, FpContract, MemoryScope, Options, TargetEnv, Version};
use std::num::NonZeroUsize;

/// The flags that decide the output of a translation.
#[derive(Args)]
pub struct LoweringFlags {
    /// The highest SPIR-V version that may be used [default: 1.6]
    #[arg(long, value_name = "X.Y")]
    spirv_max_version: Option<Version>,
    /// Allow or forbid extensions: +NAME, -NAME, +all, -all, khr
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true, action = ArgAction::Append)]
    spirv_ext: Vec<String>,
    /// Override the module's target triple: spirv64 or spirv32
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// The architecture, which replaces the first component of the triple
    #[arg(long, hide = true)]
    march: Option<String>,
    /// The target API
    #[arg(long, value_name = "ENV")]
    target_env: Option<Api>,
    /// For Vulkan, the maximum size of the push constants [default: 128]
    #[arg(long, value_name = "BYTES")]
    push_constant_limit: Option<u32>,
    /// For Vulkan, assume that the device rounds Fma once, so that fma needs no emulation
    #[arg(long)]
    device_fuses_fma: bool,
    /// Treat address space 0 as generic, even where the IR does not require it
    #[arg(long)]
    generic_pointers: bool,
    /// Omit debug info
    #[arg(long)]
    strip_debug: bool,
    /// The extended instruction set for debug info
    #[arg(long, value_name = "SET", default_value = "ocl-100", hide = true)]
    spirv_debug_info_version: DebugSet,
    /// Whether floating-point operations may be fused: where the IR allows it, never, or always
    #[arg(long, value_name = "WHEN", default_value = "on", hide = true)]
    spirv_fp_contract: Contract,
    /// Import the unknown intrinsics whose names start with one of these
    #[arg(long, value_name = "PREFIXES", value_delimiter = ',', hide = true, action = ArgAction::Append)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "llvm.")]
    spirv_allow_unknown_intrinsics: Vec<String>,
    /// The maximum thread count; the output is the same for any number
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The memory limit, such as 64M or 1.5G; exceeding it is an error
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<usize>,
    /// Apply --memory-limit to the translation's estimated memory, as the libraries do by default
    #[arg(long, hide = true)]
    estimate_memory: bool,
}

/// How the library's error messages name an option, and the equivalent flag.
const OPTION_FLAGS: [(&str, &str); 9] = [
    ("Options::max_version = ", "--spirv-max-version="),
    ("Options::extensions += ", "--spirv-ext=+"),
    ("Options::triple = ", "-mtriple="),
    ("Options::imported_intrinsics", "--spirv-allow-unknown-intrinsics"),
    ("Options::debug_info = Strip", "--strip-debug"),
    ("Options::memory_limit", "--memory-limit"),
    ("Options::push_constant_limit", "--push-constant-limit"),
    ("Options::kernels", "--kernel"),
    ("Options::no_undefined", "--no-undefined"),
];

/// Replaces each `Options` field that a library error names with its flag.
pub fn replace_option_names(message: String) -> String {
    OPTION_FLAGS.iter().fold(message, |message, (option, flag)| message.replace(option, flag))
}

fn parse_size(text: &str) -> Result<usize, parse_size::Error> {
    parse_size::Config::new().with_binary().parse_size(text).map(|bytes| bytes.try_into().unwrap_or(usize::MAX))
}

impl LoweringFlags {
    /// Whether `--target-env` selects Vulkan, if it is given.
    pub fn targets_vulkan(&self) -> Option<bool> {
        self.target_env.as_ref().map(|api| !matches!(api, Api::Opencl))
    }

    /// `--spirv-ext` is applied on top of `default_extensions`. Prints a warning for each unknown name in it.
    pub fn to_options(&self, default_extensions: &[String]) -> Options {
        let mut options = Options::default();
        let known_extensions = default_extensions.iter().filter_map(|name| Extension::from_name(name));
        known_extensions.for_each(|extension| options.extensions.insert(extension));
        options.max_version = self.spirv_max_version.unwrap_or(options.max_version);
        for warning in options.apply_extensions(&self.spirv_ext.join(",")) {
            crate::print_diagnostic("warning", &warning);
        }
        options.triple = match (&self.march, self.mtriple.as_ref().and_then(|triple| triple.split_once('-'))) {
            (Some(architecture), Some((_, rest))) => Some(format!("{architecture}-{rest}")),
            (architecture, _) => architecture.as_ref().or(self.mtriple.as_ref()).cloned(),
        };
        options.target_env = match self.target_env {
            None => options.target_env,
            Some(Api::Opencl) => TargetEnv::OpenCl,
            Some(Api::Vulkan1_2) => TargetEnv::Vulkan1_2,
            Some(Api::Vulkan1_3) => TargetEnv::Vulkan1_3,
            Some(Api::Vulkan1_4) => TargetEnv::Vulkan1_4,
        };
        options.push_constant_limit = self.push_constant_limit.unwrap_or(options.push_constant_limit);
        options.device_fuses_fma = self.device_fuses_fma;
        options.generic_pointers = self.generic_pointers;
        options.debug_info = match self.spirv_debug_info_version {
            _ if self.strip_debug => DebugInfo::Strip,
            DebugSet::OpenCl100 => DebugInfo::OpenCl100,
            DebugSet::NonSemantic100 | DebugSet::NonSemantic200 => DebugInfo::NonSemantic100,
        };
        options.fp_contract = match self.spirv_fp_contract {
            Contract::On => FpContract::On,
            Contract::Off => FpContract::Off,
            Contract::Fast => FpContract::Fast,
        };
        options.imported_intrinsics.clone_from(&self.spirv_allow_unknown_intrinsics);
        options.threads = self.jobs;
        options.memory_limit = self.memory_limit;
        let measures_process = cfg!(target_os = "linux") && !self.estimate_memory;
        options.memory_scope = if measures_process { MemoryScope::Process } else { MemoryScope::Translation };
        options
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum DebugSet {
    #[value(name = "ocl-100")]
    OpenCl100,
    #[value(name = "nonsemantic-shader-100")]
    NonSemantic100,
    // Version 200 adds Fortran types to version 100, and has no published grammar. Its consumers also read version 100.
    #[value(name = "nonsemantic-shader-200")]
    NonSemantic200,
}

#[derive(Clone, Copy, ValueEnum)]
enum Api {
    Opencl,
    #[value(name = "vulkan1.2")]
    Vulkan1_2,
    #[value(name = "vulkan1.3")]
    Vulkan1_3,
    #[value(name = "vulkan1.4")]
    Vulkan1_4,
}

#[derive(Clone, Copy, ValueEnum)]
enum Contract {
    On,
    Off,
    Fast,
}

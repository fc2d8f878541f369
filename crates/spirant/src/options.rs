//! The options of a translation.

use crate::{DebugInfo, Extensions, FpContract, MemoryScope, Version};
use std::num::NonZeroUsize;

/// The API that consumes the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TargetEnv {
    /// OpenCL or Level Zero: kernels, in the lowest SPIR-V version that suffices.
    #[default]
    OpenCl,
    /// Vulkan 1.2: compute shaders in SPIR-V 1.5.
    Vulkan1_2,
    /// Vulkan 1.3: compute shaders in SPIR-V 1.5 or 1.6.
    Vulkan1_3,
    /// Vulkan 1.4: compute shaders in SPIR-V 1.5 or 1.6.
    Vulkan1_4,
}

/// The options of a translation. Start from the default and set the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The API that consumes the output.
    pub target_env: TargetEnv,
    /// For Vulkan, the maximum size in bytes of the push constants of a kernel. Further arguments go to a uniform buffer.
    pub push_constant_limit: u32,
    /// For Vulkan, whether the device rounds `GLSL.std.450 Fma` once. Vulkan does not require that, so by default `fma`
    /// is emulated unless `SPV_KHR_fma` is allowed.
    pub device_fuses_fma: bool,
    /// The highest version of SPIR-V that may be used. The output declares the lowest that it needs.
    pub max_version: Version,
    /// The extensions that may be used. The output declares only those that it needs.
    pub extensions: Extensions,
    /// The target triple, in place of the one in each input.
    pub triple: Option<String>,
    /// Whether address space 0 is generic even where the IR does not require that.
    pub generic_pointers: bool,
    /// When floating-point operations may be fused.
    pub fp_contract: FpContract,
    /// How debug info is written, if the input has any.
    pub debug_info: DebugInfo,
    /// Unknown intrinsics whose names start with one of these become imports, and not errors.
    pub imported_intrinsics: Vec<String>,
    /// If not empty, the output holds only these kernels and what they reach.
    pub entries: Vec<String>,
    /// The exported functions that become kernels, for a language that cannot mark them. Each is also one of the
    /// [`entries`](Self::entries). With any, the inputs may have the triple of any 64-bit little-endian target.
    pub kernels: Vec<String>,
    /// Whether an import in the output is an [`ErrorKind::Link`](crate::ErrorKind::Link) error.
    pub no_undefined: bool,
    /// The maximum thread count, including the calling thread. The default depends on the input and the machine.
    /// The output is the same for any number.
    pub threads: Option<NonZeroUsize>,
    /// A limit in bytes on the memory in [`memory_scope`](Self::memory_scope). A translation that cannot fit fails
    /// with [`ErrorKind::Memory`](crate::ErrorKind::Memory); the output is the same under any limit.
    pub memory_limit: Option<usize>,
    /// The memory that [`memory_limit`](Self::memory_limit) applies to.
    pub memory_scope: MemoryScope,
    /// Whether [`Stats`](crate::Stats) gets the time of the stages that run for each function, at a small cost.
    pub time_stages: bool,
    /// The passes after which the IR of each function is appended to [`Report::ir_dump`](crate::Report::ir_dump).
    pub print_after: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target_env: TargetEnv::default(),
            push_constant_limit: crate::vulkan::DEFAULT_PUSH_CONSTANT_LIMIT,
            device_fuses_fma: false,
            max_version: Version::LATEST,
            extensions: Extensions::NONE,
            triple: None,
            generic_pointers: false,
            fp_contract: FpContract::default(),
            debug_info: DebugInfo::default(),
            imported_intrinsics: Vec::new(),
            entries: Vec::new(),
            kernels: Vec::new(),
            no_undefined: false,
            threads: None,
            memory_limit: None,
            memory_scope: MemoryScope::default(),
            time_stages: false,
            print_after: Vec::new(),
        }
    }
}

//! The options of one translation, as lowering uses them.

use spirant_emit::Allowed;
use spirant_ir::{MemoryBudget, ProgramFeatures};

/// When floating-point operations may be fused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FpContract {
    /// Where the IR allows it.
    #[default]
    On,
    /// Nowhere.
    Off,
    /// Everywhere.
    Fast,
}

/// The instruction set that debug info is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugInfo {
    /// `OpenCL.DebugInfo.100`
    #[default]
    OpenCl100,
    /// `NonSemantic.Shader.DebugInfo.100`
    NonSemantic100,
    /// No debug info.
    Strip,
}

/// The options that decide the output.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The execution environment.
    pub environment: spirant_passes::Environment,
    /// The version and extensions that may be used.
    pub allowed: Allowed,
    /// The features that the options, or earlier attempts, ask for.
    pub features: ProgramFeatures,
    /// When floating-point operations may be fused.
    pub fp_contract: FpContract,
    /// How debug info is written.
    pub debug_info: DebugInfo,
    /// The name prefixes of unknown intrinsics that become imports, and not errors.
    pub imported_intrinsics: Vec<String>,
    /// Vulkan: the maximum size in bytes of the push constants of a kernel.
    pub push_constant_limit: u32,
    /// Vulkan: whether `GLSL.std.450 Fma` rounds once.
    pub device_fuses_fma: bool,
    /// Whether to measure the time of each stage.
    pub time_stages: bool,
    /// The passes after which each function is printed.
    pub print_after: Vec<String>,
    /// The memory that the indexes of the inputs leave.
    pub budget: MemoryBudget,
}

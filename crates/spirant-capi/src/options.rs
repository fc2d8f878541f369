//! The options in C's layout. Enumerations are integers, because C can store any value in an enum.

use crate::arguments::{check_optional_pointer, check_string, copy_strings};
use crate::result::Failure;
use spirant::{DebugInfo, FpContract, Options, TargetEnv, Version};
use std::ffi::c_char;
use std::num::NonZeroUsize;

/// How debug info is written, if the input has any.
#[repr(C)]
pub enum SpirantDebugInfo {
    /// As OpenCL.DebugInfo.100.
    Opencl,
    /// As NonSemantic.Shader.DebugInfo.100.
    NonSemantic,
    /// Not at all.
    Strip,
}

/// When floating-point operations may be fused.
#[repr(C)]
pub enum SpirantFpContract {
    /// Where the IR allows it.
    On,
    /// Nowhere.
    Off,
    /// Everywhere.
    Fast,
}

/// The API that consumes the output.
#[repr(C)]
pub enum SpirantTargetEnv {
    /// OpenCL or Level Zero.
    Opencl,
    /// Vulkan 1.2.
    Vulkan1_2,
    /// Vulkan 1.3.
    Vulkan1_3,
    /// Vulkan 1.4.
    Vulkan1_4,
}

/// The options of a translation. Zero is the default of every field, so start from `SpirantOptions options = {0};`.
#[repr(C)]
pub struct SpirantOptions {
    /// The highest version of SPIR-V that may be used, as in a module's header: 0x00010200 is 1.2.
    pub max_version: u32,
    /// The extensions that may be used, such as "+all,-SPV_KHR_linkonce_odr". An unknown name gives a warning.
    pub extensions: *const c_char,
    /// A target triple that overrides each input's.
    pub triple: *const c_char,
    /// If there are any, the output holds only the kernels with these names, and what they reach.
    pub entries: *const *const c_char,
    /// The number of `entries`.
    pub entry_count: usize,
    /// Unknown intrinsics whose names start with one of these become imports, and not errors.
    pub imported_intrinsics: *const *const c_char,
    /// The number of `imported_intrinsics`.
    pub imported_intrinsic_count: usize,
    /// A `SpirantDebugInfo`.
    pub debug_info: u32,
    /// A `SpirantFpContract`.
    pub fp_contract: u32,
    /// Whether address space 0 is generic even where the IR does not require that.
    pub generic_pointers: bool,
    /// The maximum thread count, including the calling thread. The output is the same for any number.
    pub threads: usize,
    /// The memory limit in bytes, excluding inputs in memory and the result.
    pub memory_limit: usize,
    /// Whether an import in the output is an error, with the status `SPIRANT_STATUS_LINK`.
    pub no_undefined: bool,
    /// A `SpirantTargetEnv`.
    pub target_env: u32,
    /// For Vulkan, the most bytes of push constants that a kernel may have. The default is 128.
    pub push_constant_limit: u32,
    /// For Vulkan, whether the device rounds `Fma` once, so that `fma` needs no emulation.
    pub device_fuses_fma: bool,
    /// The exported functions that become kernels, for a language that cannot mark them. Each is also an entry.
    pub kernels: *const *const c_char,
    /// The number of `kernels`.
    pub kernel_count: usize,
}

impl SpirantOptions {
    /// The options, and the warnings about them. The pointers must be as the fields describe.
    pub(crate) unsafe fn read_pointer(options: *const Self) -> Result<(Options, Vec<String>), Failure> {
        unsafe {
            check_optional_pointer(options, "options")?
                .map_or_else(|| Ok(Default::default()), |options| options.to_options())
        }
    }

    unsafe fn to_options(&self) -> Result<(Options, Vec<String>), Failure> {
        let mut options = Options::default();
        if self.max_version != 0 {
            options.max_version = Version::from_word(self.max_version);
            let is_known = (Version::V1_0..=Version::LATEST).contains(&options.max_version);
            if !is_known || options.max_version.word() != self.max_version {
                return Err(Failure::misuse(
                    "max_version",
                    &format!("is {:#010x}; expected a version word such as 0x00010200", self.max_version),
                ));
            }
        }
        let debug_sets = [DebugInfo::OpenCl100, DebugInfo::NonSemantic100, DebugInfo::Strip];
        options.debug_info = decode_enum(self.debug_info, &debug_sets, "debug_info")?;
        options.fp_contract =
            decode_enum(self.fp_contract, &[FpContract::On, FpContract::Off, FpContract::Fast], "fp_contract")?;
        let environments = [TargetEnv::OpenCl, TargetEnv::Vulkan1_2, TargetEnv::Vulkan1_3, TargetEnv::Vulkan1_4];
        options.target_env = decode_enum(self.target_env, &environments, "target_env")?;
        if self.push_constant_limit != 0 {
            options.push_constant_limit = self.push_constant_limit;
        }
        options.device_fuses_fma = self.device_fuses_fma;
        options.generic_pointers = self.generic_pointers;
        options.no_undefined = self.no_undefined;
        options.threads = NonZeroUsize::new(self.threads);
        options.memory_limit = NonZeroUsize::new(self.memory_limit).map(NonZeroUsize::get);
        let extensions = unsafe {
            options.triple = check_string(self.triple, "triple")?.map(String::from);
            options.entries = copy_strings(self.entries, self.entry_count, "entries")?;
            options.kernels = copy_strings(self.kernels, self.kernel_count, "kernels")?;
            options.imported_intrinsics =
                copy_strings(self.imported_intrinsics, self.imported_intrinsic_count, "imported_intrinsics")?;
            check_string(self.extensions, "extensions")?
        };
        let warnings = options.apply_extensions(extensions.unwrap_or_default());
        Ok((options, warnings))
    }
}

/// `variants` is in the order of the C enum.
fn decode_enum<T: Copy>(value: u32, variants: &[T], parameter_name: &str) -> Result<T, Failure> {
    variants
        .get(value as usize)
        .copied()
        .ok_or_else(|| Failure::misuse(parameter_name, &format!("is {value}; expected 0 to {}", variants.len() - 1)))
}

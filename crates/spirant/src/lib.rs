//! Translates LLVM IR to SPIR-V for OpenCL or Vulkan, one function at a time, in bounded memory.
//!
//! The input is bitcode or text from LLVM 13 to 23. [`translate`] covers the simple case:
//!
//! ```
//! let ir = r#"
//!     target triple = "spirv64"
//!     define spir_kernel void @answer(ptr addrspace(1) %out) {
//!       store i32 42, ptr addrspace(1) %out
//!       ret void
//!     }"#;
//! let spirv = spirant::translate(ir.as_bytes(), &spirant::Options::default())?;
//! assert_eq!(spirv[..4], 0x0723_0203_u32.to_le_bytes());
//! # Ok::<(), spirant::Error>(())
//! ```
//!
//! A [`Translator`] keeps its memory from one translation to the next, streams to any [`Write`](std::io::Write), links
//! several [`Input`]s and [`Library`]s, and gives a [`Report`]. Translations share no state: use one for each thread.
//!
//! | feature | adds |
//! |---|---|
//! | `inkwell` | `Input::from_inkwell`. Your own dependency on inkwell chooses the version of LLVM. |
//! | `rspirv` | `Translator::link_to_rspirv`, which gives an `rspirv::dr::Module`. |

mod affinity;
mod budget;
mod committer;
mod extension_list;
mod finish;
mod finish_vulkan;
#[cfg(feature = "inkwell")]
mod from_inkwell;
mod input;
mod interfaces;
mod kernels;
mod options;
mod recursion;
mod report;
mod settings;
mod settings_vulkan;
#[cfg(feature = "rspirv")]
mod to_rspirv;
mod translator;
mod triple;
mod workers;

pub use input::{Input, Library};
pub use options::{Options, TargetEnv};
pub use report::{FunctionStats, Progress, Report, Stats};
#[cfg(feature = "rspirv")]
pub use rspirv;
pub use spirant_emit::signature::{
    Argument, ArgumentKind, Kernel, Number, Param, SHARED_MEMORY_SPEC_ID, SpecializationConstant, ValueType,
};
pub use spirant_emit::spirv::Capability;
pub use spirant_emit::{Capabilities, Disassembler, Extension, Extensions, Version};
pub use spirant_ir::{Error, ErrorKind, MemoryScope, Place, Result, SourceLine};
pub use spirant_lower::vulkan_interface as vulkan;
pub use spirant_lower::{DebugInfo, FpContract};
pub use translator::Translator;

/// Translates one module, given as bitcode or text, to a SPIR-V binary.
pub fn translate(ir: &[u8], options: &Options) -> Result<Vec<u8>> {
    let mut spirv = Vec::new();
    Translator::new(options.clone()).translate(Input::from_bytes(ir), &mut spirv)?;
    Ok(spirv)
}

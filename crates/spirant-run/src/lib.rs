//! A small OpenCL loader for SPIR-V kernels, whose types enforce the lifetime of device memory. The [`vulkan`]
//! module does the same for Vulkan.
//!
//! ```no_run
//! use spirant_run::{Arg, Context, Device, Range};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let context = Context::new(&Device::first()?)?;
//! let program = context.program(&std::fs::read("scale.spv")?)?;
//! let values = context.buffer(&[1.0f32, 2.0, 3.0])?;
//! program.kernel("scale")?.run(&Range::new(&[3]), &[Arg::Buffer(&values), 2.0f32.into()])?;
//! assert_eq!(values.read::<f32>()?, [2.0, 4.0, 6.0]);
//! # Ok(())
//! # }
//! ```
//!
//! - The OpenCL library is opened by the first call of [`Device::all`], never at start-up.
//! - Arguments are checked against the kernel's signature before the driver sees them.
//! - Memory outlives every use that the driver makes of it: see [`Buffer`] and [`Svm`].
//! - Threads may share a context, its programs and its memory. After the drivers' one-time initialization,
//!   no call takes a global lock.
//!
//! Kernels are trusted, as native code is: one that writes out of bounds on a CPU device corrupts this process.

#![allow(unsafe_code, reason = "this crate is the boundary to the OpenCL and Vulkan C APIs")]

mod error;
mod image_layout;
mod memory;
mod module;
mod opencl;
mod range;
mod sampler_mode;
mod signature;
pub mod vulkan;

pub use error::{Error, Result};
pub use image_layout::{Channels, ImageKind, ImageLayout, Texel};
pub use module::Module;
pub use opencl::{
    Arg, Buffer, Context, Device, Image, Kernel, Launch, Managed, Mapping, Program, Sampler, Svm, SvmSupport,
};
pub use range::Range;
pub use sampler_mode::{Addressing, Filter, SamplerMode};
pub use spirant_emit::signature::{Number, Param, SHARED_MEMORY_SPEC_ID, SpecializationConstant, ValueType};

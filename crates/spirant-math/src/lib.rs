//! OpenCL's math functions for Vulkan devices, within the error limits of the OpenCL C specification.
//!
//! Each function is written once, for any [`Device`]: a float format and the operations that Vulkan provides for it.
//! The limits hold whether or not the device fuses a multiply-add, and whichever
//! of its operations flush subnormals.
//!
//! The build script compiles the functions to [`BITCODE`], which has no pointers and no memory. Tests instantiate them
//! with a model of a device.

#![no_std]

mod constants;
mod device;
mod double_word;
pub mod error_function;
pub mod exact;
pub mod exponential;
#[cfg(spirant_device)]
mod exports;
mod float;
pub mod gamma;
pub mod geometric;
pub mod hyperbolic;
pub mod inverse_trigonometric;
pub mod logarithm;
pub mod power;
pub mod reciprocal;
pub mod trigonometric;

pub use device::{Device, Format, Word};
pub use float::Float;

/// The library as LLVM bitcode. It defines `spirant.math.NAME.f32` and `spirant.math.NAME.f64`, and both with the
/// suffix `.fused` for a device that is known to fuse. It calls OpenCL C builtins for the operations of [`Device`].
#[cfg(not(spirant_device))]
pub const BITCODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/math.bc"));

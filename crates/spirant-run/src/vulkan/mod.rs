//! Launches the kernels of a module that was translated for Vulkan.
//!
//! ```no_run
//! use spirant_run::Range;
//! use spirant_run::vulkan::{Arg, Context, Device};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let context = Context::new(&Device::first()?)?;
//! let program = context.program(&std::fs::read("scale.spv")?)?;
//! let values = context.buffer(&[1.0f32, 2.0, 3.0])?;
//! program.run("scale", &Range::new(&[3]), &[Arg::Buffer(&values), Arg::Bytes(&2.0f32.to_ne_bytes())])?;
//! assert_eq!(values.read::<f32>()?, [2.0, 4.0, 6.0]);
//! # Ok(())
//! # }
//! ```
//!
//! The Vulkan loader is opened by [`Device::all`]. Programs and buffers borrow their context, and every call waits for
//! the device, so no memory is freed while it is in use.

mod arguments;
mod buffer;
mod context;
mod device;
mod features;
mod fma_probe;
mod image;
mod local_memory;
mod printf;
mod program;
mod work_groups;

pub use arguments::Arg;
pub use buffer::Buffer;
pub use context::Context;
pub use device::Device;
pub use image::Image;
pub use program::Program;

use crate::{Error, Result};

/// Converts a `VkResult` to an [`Error::Vulkan`] that names the failed operation.
trait VulkanResultExt<T> {
    fn map_vulkan_error(self, action: &'static str) -> Result<T>;
}

impl<T> VulkanResultExt<T> for ash::prelude::VkResult<T> {
    fn map_vulkan_error(self, action: &'static str) -> Result<T> {
        self.map_err(|status| Error::Vulkan { action, status: format!("{status:?}") })
    }
}

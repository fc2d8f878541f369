//! The OpenCL loader, on `opencl3`.

mod argument;
mod buffer;
mod context;
mod device;
mod image;
mod kernel;
mod managed;
mod program;
mod raw_program;
mod svm;

pub use argument::Arg;
pub use buffer::{Buffer, Mapping};
pub use context::Context;
pub use device::{Device, SvmSupport};
pub use image::{Image, Sampler};
pub use kernel::{Kernel, Launch};
pub use managed::Managed;
pub use program::Program;
pub use svm::Svm;

use crate::{Error, Result};
use opencl3::error_codes::ClError;

/// Converts an OpenCL error code to an [`Error::Driver`] that names the failed operation.
trait DriverResultExt<T> {
    fn map_driver_error(self, action: &'static str) -> Result<T>;
}

impl<T, E: Into<ClError>> DriverResultExt<T> for std::result::Result<T, E> {
    fn map_driver_error(self, action: &'static str) -> Result<T> {
        self.map_err(|error| Error::Driver { action, status: error.into().0 })
    }
}

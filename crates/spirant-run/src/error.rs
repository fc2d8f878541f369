//! The loader's errors.

use opencl3::error_codes::error_text;

/// The result of a call into the loader.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no OpenCL library, platform or device; the text says which.
    #[error(
        "no OpenCL device was found: {0}\n\
         Install an OpenCL loader (Debian: ocl-icd-libopencl1) and a runtime that accepts SPIR-V: \
         your GPU's driver, PoCL (conda-forge: pocl-cpu) or Intel's CPU runtime (PyPI: intel-opencl-rt)."
    )]
    NoDevice(&'static str),
    /// There is no Vulkan library, driver or suitable device; the text says which.
    #[error(
        "no Vulkan device was found: {0}\n\
         Install the Vulkan loader (Debian: libvulkan1) and your GPU's driver, or lavapipe (Debian: mesa-vulkan-drivers)."
    )]
    NoVulkanDevice(&'static str),
    /// A Vulkan call failed.
    #[error("could not {action}: VK_{status}")]
    Vulkan {
        /// The operation that failed.
        action: &'static str,
        /// The name of the `VkResult`, without its prefix.
        status: String,
    },
    /// The bytes are not a well-formed SPIR-V module.
    #[error("invalid SPIR-V: {0}")]
    InvalidModule(&'static str),
    /// The device lacks a required feature.
    #[error("{device} does not support {feature}")]
    Unsupported {
        /// The device's name.
        device: String,
        /// The missing feature.
        feature: String,
    },
    /// The driver could not build the program.
    #[error("the driver could not build the program ({}):\n{log}", error_text(*status))]
    Build {
        /// OpenCL's error code.
        status: i32,
        /// The driver's build log.
        log: String,
    },
    /// The program has no kernel or managed variable of this name.
    #[error("no {kind} is named `{name}`; the program has {}", if known.is_empty() { "none".into() } else { known.join(", ") })]
    NotFound {
        /// The kind of symbol.
        kind: &'static str,
        /// The requested name.
        name: String,
        /// The names that exist.
        known: Vec<String>,
    },
    /// The request does not match the kernel's signature, or the size of the memory.
    #[error("{0}")]
    Mismatch(String),
    /// A host allocation failed.
    #[error("cannot allocate {size} bytes of host memory")]
    OutOfMemory {
        /// The requested size in bytes.
        size: usize,
    },
    /// A kernel printed more than the buffer holds.
    #[error("printf: expected at most {capacity} bytes of records from one launch, found {size}; the rest is lost")]
    PrintfOverflow {
        /// The size of the buffer in bytes.
        capacity: usize,
        /// The size of all records.
        size: u64,
    },
    /// The text of `printf` could not be written.
    #[error("cannot write the output of printf: {0}")]
    Output(std::io::Error),
    /// An OpenCL call failed.
    #[error("could not {action}: {}", error_text(*status))]
    Driver {
        /// The operation that failed.
        action: &'static str,
        /// OpenCL's error code.
        status: i32,
    },
}

impl Error {
    pub(crate) fn unsupported(device: &str, feature: impl Into<String>) -> Self {
        Self::Unsupported { device: device.to_owned(), feature: feature.into() }
    }
}

/// Fails with [`Error::Mismatch`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Error::Mismatch(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;

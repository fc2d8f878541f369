//! The execution environments that a module can be for.

/// The kind of a module, which decides the capabilities that are available.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Environment {
    /// Kernels, with the `Kernel` and `Addresses` capabilities.
    #[default]
    OpenCl,
    /// Compute shaders, with the `Shader` capability.
    Vulkan,
}

//! What only a Vulkan module has: its variables and the accesses to its descriptors, entry points and reflection.

pub mod descriptors;
pub mod entry_points;
pub mod globals;
pub mod interface;
pub mod reflection;
mod shader_ops;

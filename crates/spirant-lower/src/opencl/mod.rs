//! The rules of the OpenCL environment. Instruction selection consults them, and they know nothing of it.

pub mod decorations;
pub mod enumerants;
pub mod execution_modes;
pub mod extended_instructions;
pub mod kernel_arguments;
pub mod layout;
pub mod pointers;
pub mod source;

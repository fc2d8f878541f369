//! The description of a translation and of its output.

mod json;

use crate::{Capabilities, Extensions, Kernel, SpecializationConstant, Version};
use std::time::Duration;

/// A description of the module that was written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The kernels, in the order of the input.
    pub kernels: Vec<Kernel>,
    /// The specialization constants, in order of id.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// The sorted names of the imported functions and variables, which a later link must define.
    pub imports: Vec<String>,
    /// For a Vulkan module: where the arguments go, and what the device must support.
    pub vulkan: Option<crate::vulkan::Interface>,
    /// The version of SPIR-V that the module declares.
    pub version: Version,
    /// The capabilities that it declares.
    pub capabilities: Capabilities,
    /// The extensions that it declares.
    pub extensions: Extensions,
    /// Its size in bytes.
    pub bytes: u64,
    /// The time and memory of the translation.
    pub stats: Stats,
    /// The IR that [`Options::print_after`](crate::Options::print_after) selects, in the order of the functions.
    pub ir_dump: String,
}

/// Time and memory. The four stages from `read` to `select` are summed over all threads, and are measured only with
/// [`Options::time_stages`](crate::Options::time_stages).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Indexing the inputs, and linking.
    pub index: Duration,
    /// Decoding bodies.
    pub read: Duration,
    /// Verifying bodies.
    pub verify: Duration,
    /// Running the IR passes.
    pub legalize: Duration,
    /// Typing pointers and selecting instructions.
    pub select: Duration,
    /// Numbering ids and appending to the sections.
    pub commit: Duration,
    /// Emitting variables and entry points, and writing the output.
    pub finish: Duration,
    /// The number of worker threads.
    pub threads: usize,
    /// The number of function bodies that were decoded.
    pub functions: u64,
    /// The number of instructions in the decoded bodies.
    pub instructions: u64,
    /// The total size of their arenas, in bytes.
    pub arena_bytes: u64,
    /// The functions with the largest arenas, in descending order.
    pub largest_functions: Vec<FunctionStats>,
}

/// The size of one function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FunctionStats {
    /// Its name.
    pub name: String,
    /// The number of its instructions.
    pub instructions: u32,
    /// The size of its arena, in bytes.
    pub arena_bytes: usize,
}

/// The progress of a translation.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The functions that are finished.
    pub done: u64,
    /// The functions that are known to be needed. This can grow, and equals `done` only at the end.
    pub total: u64,
}

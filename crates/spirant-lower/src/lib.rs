//! Lowers spirant's LLVM IR to SPIR-V, one function at a time.
//!
//! A [`Session`] is the linked inputs, shared by every thread. Each thread has a [`Lowerer`], which reads and verifies a
//! function in its arena, runs the passes, selects instructions, and appends the words to a [`Batch`].

mod batch;
mod context;
mod debug;
mod error_context;
mod fault;
mod host_interface;
mod lowerer;
mod names;
mod opencl;
mod readers;
mod select;
mod session;
mod settings;
mod tables;
mod target;
mod unsupported_dialects;
mod vulkan;

pub use batch::{Batch, Reference, StageTimes, Summary};
pub use debug::DebugInfoEmitter;
pub use fault::convert_fault;
pub use host_interface::HostInterface;
pub use lowerer::{Lowerer, Scratch};
pub use opencl::execution_modes::Contraction;
pub use select::globals::entry_points::EntryPoint;
pub use session::Session;
pub use settings::{DebugInfo, FpContract, Settings};
use spirant_link::{Symbol, Unit};
pub use vulkan::globals::ModuleLayout;
pub use vulkan::interface as vulkan_interface;

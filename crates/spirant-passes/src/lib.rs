//! The IR-to-IR passes that run between the verifier and instruction selection.

mod abi;
mod address_spaces;
pub mod builtins;
mod context;
mod dispatch_table;
mod escape;
mod features;
mod freeze;
mod indirect_calls;
mod inline;
mod inline_asm;
mod kernel_abi;
pub mod legalize;
mod math_functions;
mod object_padding;
pub mod pipeline;
pub mod rewrite;
mod scan;
mod sroa;
mod stack;
mod structurize;
mod summarize;
mod synthetic;
mod target;
mod traps;
mod variadics;
pub mod vulkan;
mod wrappers;

pub use abi::lower_function_type;
pub use context::{FunctionAbi, FunctionAddress, PassContext, ProgramContext};
pub use inline::InlinePlan;
pub use kernel_abi::KernelParameter;
pub use object_padding::pad_variable;
pub use synthetic::SyntheticSymbol;
pub use target::{Environment, Legality, Target, Workarounds};
pub use wrappers::{EntryActions, build_synthetic_body, requires_zeroing};

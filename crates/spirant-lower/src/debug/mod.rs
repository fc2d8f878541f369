//! Debug info, as `OpenCL.DebugInfo.100` or `NonSemantic.Shader.DebugInfo.100`.
//!
//! [`function`] emits lines, scopes and local variables on the worker that selected the function, and records a
//! request for each module-level entity that they refer to. [`module`] resolves those requests during the serial
//! commit, and emits each type, subprogram and compilation unit once.
//!
//! - **The output is valid for any metadata.** An operand of the wrong kind is replaced by a placeholder.
//! - **Entities are identified by content,** so nodes that LLVM's assembler would merge give one entity.
//! - **The code is the same as without debug info,** and debug info makes no symbol reachable.

mod digest;
mod dwarf;
mod encoder;
mod function;
mod metadata;
mod module;
mod requests;

pub(crate) use function::{DebugRecord, Event, FunctionDebugInfo, FunctionTrace, VariableLocation};
pub use module::DebugInfoEmitter;

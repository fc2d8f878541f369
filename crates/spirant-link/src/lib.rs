//! Links indexed inputs into one [`Program`] without changing or copying them.
//!
//! [`resolve_symbols`] redirects each symbol to the definition that prevails, [`Roots`] lists what the output must
//! contain, and a [`Walk`] summarizes the functions that are reachable from there.

mod comdat;
mod program;
mod resolve;
mod roots;
mod summaries;
mod walk;

pub use program::{DynamicLocalMemory, Program, Symbol, Unit};
pub use resolve::resolve_symbols;
pub use roots::{Role, Roots};
pub use summaries::{FunctionSummary, Parameter, Summaries, SummaryBuilder};
pub use walk::{References, VisitedFunction, Walk};

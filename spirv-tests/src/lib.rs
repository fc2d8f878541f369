//! Support for spirant's end-to-end tests: external tools, device execution, the case format and program generation.

pub mod case;
pub mod control_flow;
pub mod device;
pub mod differential;
pub mod generate;
pub mod launch;
pub mod mutate;
pub mod private_memory;
pub mod tools;

//! NVVM, CUDA's dialect of IR. Its passes run first, and leave only IR and builtins that both targets have.
//!
//! | module | responsibility |
//! |---|---|
//! | `annotations`, `launch` | which functions are kernels, and what their launches must satisfy |
//! | `reflect`, `address_spaces`, `calls` | the three passes |
//! | `address_space_tests` | `__isShared` and the like, with a later pass for OpenCL |
//! | `intrinsics`, `libdevice`, `assembly` | `llvm.nvvm.*`, `__nv_*` and inline PTX |
//! | `ptx` | PTX's instructions, in which those three are defined |
//! | `warp` | warp operations |
//! | `printing`, `stored_values` | `vprintf` and `__assertfail` |

mod address_space_tests;
mod address_spaces;
mod annotations;
mod assembly;
mod calls;
mod emitter;
mod intrinsics;
mod launch;
mod libdevice;
mod printing;
mod ptx;
mod reflect;
mod stored_values;
mod warp;

pub(crate) use address_space_tests::{compare_address_ranges, is_address_space_test};
pub(crate) use address_spaces::convert_address_spaces;
pub(crate) use assembly::{find_collective_assembly, has_trap_assembly};
pub(crate) use calls::{expand_calls, has_relaxed_atomics};
pub use launch::collect_implied_modes;
pub(crate) use reflect::fold_reflection;
pub(super) use warp::is_warp_operation;

use spirant_ir::{Input, Result};

pub(super) fn upgrade_module(input: &mut dyn Input) -> Result<()> {
    annotations::apply_annotations(input)?;
    printing::add_strings(input.module_mut())
}

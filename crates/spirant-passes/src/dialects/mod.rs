//! The conventions of each front end, and the translation of those that target neither OpenCL nor SPIR-V.

mod allocas;
pub(crate) mod barriers;
mod builtin_users;
pub(crate) mod cuda;
mod globals;
mod rust;

pub(crate) use builtin_users::BuiltinUsers;
pub use cuda::collect_implied_modes;

use crate::foreign_names::{is_cuda_module, is_rust_panic};
use spirant_ir::{Input, Module, Result};
use spirant_link::Unit;

/// The named metadata of front ends for which address space 0 is private memory.
const OPENCL_METADATA: [&str; 3] = ["opencl.ocl.version", "opencl.spir.version", "spirv.Source"];

/// What the front end of a unit means by its IR.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    /// Whether the unit has [`OPENCL_METADATA`].
    pub is_opencl: bool,
    /// Whether its triple is SPIR or SPIR-V, whose rules for barriers it then follows.
    pub is_spir: bool,
    pub is_cuda: bool,
    /// See [`cuda::has_relaxed_atomics`].
    pub has_relaxed_atomics: bool,
    pub has_rust_panics: bool,
}

impl Dialect {
    pub fn detect(unit: &Unit) -> Self {
        let module = unit.module;
        let is_opencl = OPENCL_METADATA.iter().any(|name| module.get_named_metadata(name).is_some());
        let is_cuda = is_cuda_module(module);
        Self {
            is_opencl,
            is_spir: is_spir_module(module),
            is_cuda,
            has_relaxed_atomics: is_cuda && cuda::has_relaxed_atomics(unit),
            has_rust_panics: !is_opencl && module.all_globals().any(|(id, _)| is_rust_panic(module, id)),
        }
    }
}

fn is_spir_module(module: &Module) -> bool {
    module.triple.starts_with("spir")
}

/// Rewrites the globals of a module that was just indexed, so that linking and later stages see one dialect.
pub fn upgrade_module(input: &mut dyn Input) -> Result<()> {
    if is_spir_module(input.module()) {
        return Ok(());
    } else if is_cuda_module(input.module()) {
        cuda::upgrade_module(input)?;
    }
    rust::move_statics_to_local_memory(input.module_mut())?;
    barriers::add_state_variables(input.module_mut())
}

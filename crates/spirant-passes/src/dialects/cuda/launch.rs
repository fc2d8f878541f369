//! What the launch of a CUDA kernel must satisfy: its block size, and a subgroup size if it reaches a warp operation.

use super::annotations::{MAX_SIZE_ATTRIBUTE, REQUIRED_SIZE_ATTRIBUTE};
use super::warp::WARP_SIZE;
use crate::ProgramContext;
use spirant_grammar::spirv::ExecutionMode;
use spirant_ir::{Result, bail};
use spirant_link::{Program, Symbol};

impl ProgramContext<'_> {
    /// Whether `kernel` needs each subgroup to be 32 work-items with consecutive linear local ids.
    pub fn uses_warps(&self, kernel: Symbol) -> bool {
        self.builtin_users.warp_operations.contains(&kernel)
    }

    /// Returns the most work-items that the launch bounds of `kernel` allow in a work-group.
    pub fn get_max_work_group_size(&self, kernel: Symbol) -> Result<Option<u32>> {
        let extents = parse_size(self, kernel, MAX_SIZE_ATTRIBUTE)?;
        Ok(extents.map(|extents| extents.into_iter().fold(1, u32::saturating_mul)))
    }
}

/// Returns the execution modes that CUDA's dialect implies for `kernel`, each as its number and its literals.
pub fn collect_implied_modes(context: &ProgramContext, kernel: Symbol) -> Result<Vec<Vec<u32>>> {
    let local_size = parse_size(context, kernel, REQUIRED_SIZE_ATTRIBUTE)?;
    let local_size = local_size.map(|[x, y, z]| vec![ExecutionMode::LocalSize as u32, x, y, z]);
    let subgroup_size = context.uses_warps(kernel).then(|| vec![ExecutionMode::SubgroupSize as u32, WARP_SIZE]);
    Ok(local_size.into_iter().chain(subgroup_size).collect())
}

fn parse_size(program: &Program, kernel: Symbol, attribute: &str) -> Result<Option<[u32; 3]>> {
    let (module, global) = program.locate_module(kernel);
    let Some(text) = module.string_attribute(global, attribute).map(String::from_utf8_lossy) else { return Ok(None) };
    let mut size = [1; 3];
    for (index, extent) in text.split(',').enumerate() {
        match (size.get_mut(index), extent.trim().parse()) {
            (Some(slot), Ok(extent @ 1..)) => *slot = extent,
            _ => bail!(Invalid, "attribute \"{attribute}\": expected 1 to 3 positive integers, found {text:?}"),
        }
    }
    Ok(Some(size))
}

//! Makes kernels of the functions that [`Options::kernels`](crate::Options::kernels) names.

use crate::input::{Indexed, add_file_name};
use spirant_ir::{CallingConv, Global, GlobalId, GlobalKind, Input, Result, Ty, bail, print};
use std::collections::HashSet;

/// Marks every definition and declaration of `names`. A name that no input defines is reported with the roots.
pub(crate) fn mark_kernels(inputs: &mut [Indexed], names: &[String]) -> Result<()> {
    let names: HashSet<_> = names.iter().map(String::as_bytes).collect();
    for input in inputs.iter_mut().filter(|_| !names.is_empty()) {
        for id in (0..input.ir.module().globals.len()).map(GlobalId::new) {
            let module = input.ir.module();
            if names.contains(module.name(id)) && !module.global(id).linkage.is_local() {
                mark_kernel(&mut *input.ir, id).map_err(|error| add_file_name(error, input.name.as_deref()))?;
            }
        }
    }
    Ok(())
}

fn mark_kernel(input: &mut dyn Input, id: GlobalId) -> Result<()> {
    let module = input.module();
    let mut global = *module.global(id);
    // Of two functions with the same body, LLVM keeps one and makes the other an alias. This one gets the body back.
    if let GlobalKind::Alias(aliasee) = global.kind
        && let Some(aliasee) = module.pool.as_global(aliasee)
        && module.global(aliasee).address_type == global.address_type
    {
        global = Global { name: global.name, linkage: global.linkage, ..*module.global(aliasee) };
        input.share_body(aliasee, id);
    }
    let module = input.module_mut();
    let GlobalKind::Function(function) = &mut global.kind else { return Ok(()) };
    let is_valid = matches!(module.pool.signature(global.value_type), Some((Ty::VOID, _, false)));
    if function.conv != CallingConv::Kernel && !is_valid {
        let (name, ty) = (module.display_name(id), print::ty(&module.pool, global.value_type));
        bail!(Invalid, "kernel @{name}: expected no result and fixed parameters, found the type {ty}");
    }
    function.conv = CallingConv::Kernel;
    module.globals[id.index()] = global;
    Ok(())
}

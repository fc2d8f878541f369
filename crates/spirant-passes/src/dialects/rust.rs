//! Local memory for Rust, which has no syntax for address spaces.

use spirant_ir::{CastOp, Constant, Flags, Global, GlobalId, GlobalKind, Linkage, Module, Op, Result, Str, Ty, bail};

/// The start of the name that `spirant_kernel::local_memory!` gives to a static.
const LOCAL_MEMORY_PREFIX: &[u8] = b"__spirant_local.";

/// Moves each marked static to a new variable in local memory. The static becomes an alias of that, so its users keep
/// their pointer type.
pub(super) fn move_statics_to_local_memory(module: &mut Module) -> Result<()> {
    for id in (0..module.globals.len()).map(GlobalId::new) {
        let global = *module.global(id);
        let GlobalKind::Variable(_) = global.kind else { continue };
        if !module.name(id).starts_with(LOCAL_MEMORY_PREFIX) || !global.is_definition() {
            continue;
        } else if global.address_type != Ty::ptr(0) {
            let space = global.address_type.address_space();
            bail!(Invalid, "@{}: expected address space 0, found {space}", module.display_name(id));
        }
        let variable = module.pool.add(Ty::ptr(3), Constant::Global(GlobalId::new(module.globals.len())));
        let cast = Constant::Expr { op: Op::Cast(CastOp::AddrSpaceCast), flags: Flags::empty(), args: &[variable] };
        module.globals[id.index()].kind = GlobalKind::Alias(module.pool.add(Ty::ptr(0), cast));
        let name = Str::default();
        module.globals.push(Global { name, address_type: Ty::ptr(3), linkage: Linkage::Private, ..global });
    }
    Ok(())
}

//! Private variables that a dialect adds to a module, because a pass cannot create one.

use spirant_ir::{Constant, Global, GlobalId, GlobalKind, Linkage, Module, Result, Ty, Value, Variable};

fn add_variable(module: &mut Module, name: &[u8], address_type: Ty, initializer: Value, constant: bool) -> Result<()> {
    let (name, value_type) = (module.add_string(name)?, module.pool.constant_type(initializer));
    let initializer = Some(initializer);
    let variable = Variable { initializer, align: None, constant, thread_local: false, externally_initialized: false };
    let (linkage, kind) = (Linkage::Private, GlobalKind::Variable(variable));
    module.globals.push(Global { name, value_type, address_type, linkage, attributes: 0, kind });
    Ok(())
}

/// Adds a constant in address space 0. `text` includes its terminator.
pub(super) fn add_string_literal(module: &mut Module, name: &[u8], text: &[u8]) -> Result<()> {
    let ty = module.pool.array(Ty::I8, text.len() as u64)?;
    let initializer = module.pool.add(ty, Constant::Data(text));
    add_variable(module, name, Ty::ptr(0), initializer, true)
}

/// Adds an uninitialized `i32` in local memory.
pub(super) fn add_local_word(module: &mut Module, name: &[u8]) -> Result<()> {
    let initializer = module.pool.add(Ty::I32, Constant::Undef);
    add_variable(module, name, Ty::ptr(3), initializer, false)
}

/// Returns the last global that is named `name`. Added variables are at the end, so they are found first.
pub(super) fn find_last_global(module: &Module, name: &[u8]) -> Option<GlobalId> {
    (0..module.globals.len()).map(GlobalId::new).rfind(|&id| module.name(id) == name)
}

//! Resolves names across units by LLVM's linkage rules. No body is read, and no input is changed.

use crate::comdat::discard_duplicate_comdats;
use crate::{DynamicLocalMemory, Program, Symbol};
use hashbrown::{HashMap, HashSet};
use spirant_ir::{Align, Compound, Global, GlobalKind, Linkage, Result, Tables, Ty, bail, constant_address, print};

/// Of the globals of one name, the first with the highest priority prevails.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LinkagePriority {
    ExternWeak,
    Declaration,
    AvailableExternally,
    /// A member of a discarded comdat, which is used only if the selected comdat lacks its name.
    Discarded,
    Library,
    LinkOnce,
    Weak,
    /// With its size.
    Common(u64),
    Strong,
}

fn get_priority(program: &Program, symbol: Symbol) -> LinkagePriority {
    let (unit, global) = program.locate(symbol);
    let unit = &program.units()[unit];
    let global = unit.module.global(global);
    match global.linkage {
        Linkage::ExternWeak => LinkagePriority::ExternWeak,
        _ if !global.is_definition() => LinkagePriority::Declaration,
        Linkage::AvailableExternally => LinkagePriority::AvailableExternally,
        _ if program.discarded.contains(&symbol) => LinkagePriority::Discarded,
        _ if unit.is_library => LinkagePriority::Library,
        Linkage::LinkOnce | Linkage::LinkOnceOdr => LinkagePriority::LinkOnce,
        Linkage::Weak | Linkage::WeakOdr => LinkagePriority::Weak,
        Linkage::Common => LinkagePriority::Common(unit.module.pool.alloc_size(global.value_type)),
        _ => LinkagePriority::Strong,
    }
}

/// Maps each name to the global that has it in the output.
type SymbolTable<'m> = HashMap<&'m [u8], Symbol>;

/// Resolves the symbols of a program to which every unit has been added.
pub fn resolve_symbols(program: &mut Program, is_builtin: fn(&[u8]) -> bool) -> Result<()> {
    if program.units().len() > 1 {
        discard_duplicate_comdats(program)?;
        resolve_names(program, is_builtin)?;
    }
    if program.has_kernels {
        merge_dynamic_local_memory(program);
    }
    Ok(())
}

fn resolve_names(program: &mut Program, is_builtin: fn(&[u8]) -> bool) -> Result<()> {
    let mut table = SymbolTable::with_capacity(program.global_count());
    let (mut preempted, mut locals, mut aliasees) = (Vec::new(), Vec::new(), HashSet::new());
    for unit in program.units() {
        for (id, global) in unit.module.all_globals() {
            let (symbol, name) = (unit.symbol(id), unit.module.name(id));
            if let GlobalKind::Alias(aliasee) = global.kind {
                aliasees.extend(constant_address(&unit.module.pool, aliasee).map(|address| unit.symbol(address.0)));
            }
            match global.linkage.is_local() {
                _ if name.is_empty() || name.starts_with(b"llvm.") => {}
                true => locals.push(symbol),
                false => preempted.extend(insert_symbol(program, &mut table, symbol)?),
            }
        }
    }
    for symbol in preempted {
        let prevailing = table[program.name(symbol)];
        match describe_type_mismatch(program, symbol, prevailing)? {
            None => {
                program.redirections.insert(symbol, prevailing);
                if aliasees.contains(&symbol) && program.is_bound_by_alias(symbol) {
                    locals.push(symbol);
                }
            }
            // The types of a builtin depend on the version of LLVM.
            Some(_) if !program.is_definition(prevailing) && is_builtin(program.name(prevailing)) => {}
            Some(message) if !program.units()[program.locate(symbol).0].is_library => bail!(Link, "{message}"),
            // A library keeps a definition for its own use, and its declarations matter only if they are reachable.
            Some(_) if program.is_definition(symbol) => locals.push(symbol),
            Some(message) => _ = program.deferred_errors.insert(symbol, message),
        }
    }
    rename_colliding_locals(program, table, locals);
    Ok(())
}

/// Enters a global under its name. If the name is taken, returns the symbol that does not prevail.
fn insert_symbol<'m>(program: &Program<'m>, table: &mut SymbolTable<'m>, symbol: Symbol) -> Result<Option<Symbol>> {
    let name = program.name(symbol);
    let existing = table.entry(name).or_insert(symbol);
    if *existing == symbol {
        return Ok(None);
    }
    match (get_priority(program, *existing), get_priority(program, symbol)) {
        (LinkagePriority::Strong, LinkagePriority::Strong) => {
            let (first, second) = (program.get_unit_name(*existing), program.get_unit_name(symbol));
            bail!(Link, "@{} is defined in both {first} and {second}", String::from_utf8_lossy(name))
        }
        (old, new) => Ok(Some(if new > old { std::mem::replace(existing, symbol) } else { symbol })),
    }
}

/// Drivers merge two functions or variables of one name, exported or not. So a local symbol whose name is taken gets
/// the number of its unit, as in `helper.2`. A kernel keeps the name that the host launches it by.
fn rename_colliding_locals<'m>(program: &mut Program<'m>, mut table: SymbolTable<'m>, mut locals: Vec<Symbol>) {
    let keeps_name = |symbol| program.is_kernel(symbol) && program.resolve(symbol) == symbol;
    locals.sort_by_key(|&symbol| !keeps_name(symbol));
    locals.retain(|&symbol| *table.entry(program.name(symbol)).or_insert(symbol) != symbol && !keeps_name(symbol));
    for symbol in locals {
        let mut name = [program.name(symbol), format!(".{}", program.locate(symbol).0 + 1).as_bytes()].concat();
        while table.contains_key(&name[..]) {
            name.push(b'_');
        }
        program.output_names.insert(symbol, name);
    }
}

/// Describes how two globals of one name conflict, if they do. The types of variables may differ, as C's arrays do.
fn describe_type_mismatch(program: &Program, first: Symbol, second: Symbol) -> Result<Option<String>> {
    let [(first_module, first_global), (second_module, second_global)] = [first, second].map(|symbol| {
        let (module, global) = program.locate_module(symbol);
        (module, module.global(global))
    });
    let mut pool = first_module.pool.overlay(Tables::default());
    let types = [first_global.value_type, pool.import(&second_module.pool, second_global.value_type)?];
    let is_compatible = match types.map(|ty| pool.signature(ty).is_some()) {
        [true, true] => pool.is_structurally_equal(types[0], types[1]),
        [false, false] => first_global.address_type == second_global.address_type,
        _ => false,
    };
    let describe_global = |global: &Global, ty| match global.kind {
        GlobalKind::Function(_) => format!("a function of type `{}`", print::ty(&pool, ty)),
        _ => format!("a `{}` in address space {}", print::ty(&pool, ty), global.address_type.address_space()),
    };
    Ok((!is_compatible).then(|| {
        format!(
            "@{} is {} in {}, but {} in {}",
            String::from_utf8_lossy(program.name(first)),
            describe_global(first_global, types[0]),
            program.get_unit_name(first),
            describe_global(second_global, types[1]),
            program.get_unit_name(second)
        )
    }))
}

/// CUDA and HIP give one address to all `extern __shared__` arrays: the undefined, unsized arrays in local memory.
fn merge_dynamic_local_memory(program: &mut Program) {
    let mut arrays = Vec::new();
    for unit in program.units() {
        for (id, global) in unit.module.all_globals().filter(|(_, global)| global.address_type == Ty::ptr(3)) {
            let pool = &unit.module.pool;
            if let GlobalKind::Variable(variable) = global.kind
                && let Some(Compound::Array { len: 0, .. }) = pool.compound(global.value_type)
                && !program.is_definition(program.resolve(unit.symbol(id)))
            {
                arrays.push((unit.symbol(id), variable.align.unwrap_or_else(|| pool.abi_align(global.value_type))));
            }
        }
    }
    let Some(&(symbol, _)) = arrays.first() else { return };
    // Programs cast the array to other types, and CUDA aligns it to 16 bytes.
    let align = arrays.iter().map(|array| array.1).fold(Align::natural(16), Ord::max);
    program.redirections.extend(arrays.iter().map(|array| (array.0, symbol)));
    program.dynamic_local_memory = Some(DynamicLocalMemory { symbol, align });
}

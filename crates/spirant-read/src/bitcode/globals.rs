//! The records of functions, variables and aliases.

use super::operands::{OperandReader, Operands, decode_align, decode_enum, get_entry, unknown_code_error};
use super::types::Types;
use crate::assemble::TypedValue;
use crate::{KERNEL_CONVENTIONS, upgrade};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use spirant_ir::{
    CallingConv, Comdat, ComdatSelection, Compound, Constant, Error, Function, Global, GlobalId, GlobalKind, Linkage,
    Module, Pool, Result, Span, Str, Ty, Value, Variable, bail, error, limits,
};
use std::hash::BuildHasher;

const VARIABLE: u64 = 7;
const FUNCTION: u64 = 8;
const ALIAS: u64 = 14;
const IFUNC: u64 = 18;

/// The module records that define a global.
pub(super) const CODES: [u64; 4] = [VARIABLE, FUNCTION, ALIAS, IFUNC];

/// Indexed by code. Several codes belong to linkages that were renumbered or merged.
const LINKAGES: [Linkage; 20] = {
    use Linkage::*;
    [
        External,
        Weak,
        Appending,
        Internal,
        LinkOnce,
        External,
        External,
        ExternWeak,
        Common,
        Private,
        WeakOdr,
        LinkOnceOdr,
        AvailableExternally,
        Private,
        Private,
        External,
        Weak,
        WeakOdr,
        LinkOnce,
        LinkOnceOdr,
    ]
};

/// The parts of the globals that are resolved at the end of the module.
#[derive(Default)]
pub(super) struct Globals {
    /// The functions that have a body, in the order of the bodies.
    pub definitions: Vec<GlobalId>,
    /// Each variable or alias that has an initializer or a target, with the id of that value.
    targets: Vec<(GlobalId, u64)>,
}

impl Globals {
    /// Adds a global to `module`, whose strings start with the string table, and returns its address.
    pub fn read(&mut self, code: u64, operands: &[u64], types: &Types, module: &mut Module) -> Result<TypedValue> {
        let mut operands = Operands(operands);
        let [start, len, ty] = operands.read_array()?;
        limits::TABLE_ENTRIES.check(module.globals.len() as u64 + 1)?;
        let (id, name) = (GlobalId::new(module.globals.len()), get_name(start, len, module)?);
        let global = match code {
            FUNCTION => self.read_function(id, name, ty, operands, types, module),
            VARIABLE => self.read_variable(id, name, ty, operands, types, module),
            _ => self.read_alias(id, name, types.get(ty)?, operands, (code == IFUNC).then_some(&mut module.pool)),
        };
        let global = global.map_err(|error| add_symbol_name(error, module.bytes(name)))?;
        module.globals.push(global);
        Ok(TypedValue { value: module.pool.add(global.address_type, Constant::Global(id)), ty: global.address_type })
    }

    fn read_function(
        &mut self,
        id: GlobalId,
        name: Str,
        ty: u64,
        mut operands: Operands,
        types: &Types,
        module: &mut Module,
    ) -> Result<Global> {
        let [convention, is_declaration, linkage, attributes] = operands.read_array()?;
        let space = operands.0.get(11).copied();
        set_comdat(id, operands.0.get(7).copied().unwrap_or(0), module)?;
        let placeholder = Compound::Function { result: Ty::VOID, params: &[], variadic: false };
        let value_type = get_value_type(ty, is_declaration == 0, placeholder, types, module)?;
        if module.pool.signature(value_type).is_none() {
            bail!(
                Malformed,
                "function record: expected a function type, found {}",
                spirant_ir::print::ty(&module.pool, value_type)
            );
        }
        if is_declaration == 0 {
            self.definitions.push(id);
        }
        let conv = if KERNEL_CONVENTIONS.contains(&convention) { CallingConv::Kernel } else { CallingConv::Function };
        let intrinsic = upgrade::find_intrinsic(module.bytes(name));
        Ok(Global {
            name,
            value_type,
            address_type: Ty::checked_ptr(space.unwrap_or(module.pool.layout().program_space.into()))?,
            linkage: decode_enum(&LINKAGES, linkage, "linkage")?,
            attributes: attributes.try_into().unwrap_or(u32::MAX),
            kind: GlobalKind::Function(Function { conv, intrinsic, body: Span::default() }),
        })
    }

    fn read_variable(
        &mut self,
        id: GlobalId,
        name: Str,
        ty: u64,
        mut operands: Operands,
        types: &Types,
        module: &mut Module,
    ) -> Result<Global> {
        let [flags, initializer, linkage, align] = operands.read_array()?;
        let get_optional = |position| get_entry(operands.0, position).copied().unwrap_or(0);
        let [thread_local, externally_initialized, comdat, attributes] = [2, 4, 6, 7].map(get_optional);
        set_comdat(id, comdat, module)?;
        self.targets.extend(initializer.checked_sub(1).map(|value| (id, value)));
        Ok(Global {
            name,
            value_type: get_value_type(ty, initializer != 0, Compound::Opaque { name: b"" }, types, module)?,
            address_type: Ty::checked_ptr(flags >> 2)?,
            linkage: decode_enum(&LINKAGES, linkage, "linkage")?,
            attributes: attributes.try_into().unwrap_or(u32::MAX),
            kind: GlobalKind::Variable(Variable {
                initializer: None,
                align: decode_align(align)?,
                constant: flags & 1 == 1,
                thread_local: thread_local != 0,
                externally_initialized: externally_initialized != 0,
            }),
        })
    }

    /// An ifunc is read as an alias of something that has no translation, which goes into `ifunc_pool`.
    fn read_alias(
        &mut self,
        id: GlobalId,
        name: Str,
        value_type: Ty,
        mut operands: Operands,
        ifunc_pool: Option<&mut Pool>,
    ) -> Result<Global> {
        let [space, target, linkage] = operands.read_array()?;
        let address_type = Ty::checked_ptr(space)?;
        let unsupported = ifunc_pool.map(|pool| pool.add(address_type, Constant::Unsupported("an ifunc")));
        self.targets.extend(unsupported.is_none().then_some((id, target)));
        Ok(Global {
            name,
            value_type,
            address_type,
            linkage: decode_enum(&LINKAGES, linkage, "linkage")?,
            attributes: 0,
            kind: GlobalKind::Alias(unsupported.unwrap_or(Value::forward(0))),
        })
    }

    /// Fills in initializers and the targets of aliases, and checks attribute lists and names.
    pub fn finish(self, values: &[TypedValue], module: &mut Module) -> Result<()> {
        for (id, value) in self.targets {
            let undefined = || add_symbol_name(error!(Malformed, "value {value} is not defined"), module.name(id));
            let value = get_entry(values, value).ok_or_else(undefined)?.value;
            match &mut module.globals[id.index()].kind {
                GlobalKind::Variable(variable) => variable.initializer = Some(value),
                kind => *kind = GlobalKind::Alias(value),
            }
        }
        if let Some(global) = module.globals.iter().find(|it| it.attributes as usize > module.attributes.len()) {
            return Err(add_symbol_name(
                error!(Malformed, "attribute list {} is not defined", global.attributes),
                module.bytes(global.name),
            ));
        }
        check_names(module)
    }
}

/// The `len` bytes at `start` in the string table.
fn get_name(start: u64, len: u64, module: &Module) -> Result<Str> {
    let table_size = module.strings.len();
    if start.saturating_add(len) > table_size as u64 {
        bail!(Malformed, "symbol name at offset {start} with length {len} exceeds the {table_size}-byte string table");
    }
    Ok(Str { start: start as u32, len: len as u32 })
}

/// Adds the comdat of a COMDAT record to `module`.
pub(super) fn read_comdat(operands: &[u64], module: &mut Module) -> Result<()> {
    let [start, len, code] = Operands(operands).read_array()?;
    let selection = *get_entry(ComdatSelection::ALL, code.wrapping_sub(1))
        .ok_or_else(|| unknown_code_error("comdat selection kind", code))?;
    limits::TABLE_ENTRIES.check(module.comdats.len() as u64 + 1)?;
    module.comdats.push(Comdat { name: get_name(start, len, module)?, selection });
    Ok(())
}

/// `number` is one more than the index of a comdat, or 0 for none.
fn set_comdat(id: GlobalId, number: u64, module: &mut Module) -> Result<()> {
    match number {
        0 => {}
        _ if number <= module.comdats.len() as u64 => module.set_comdat(id, number as usize - 1),
        _ => bail!(Malformed, "comdat {number} is not defined"),
    }
    Ok(())
}

/// A declaration whose type has no translation gets a placeholder type. Any use names the real type, and fails there.
fn get_value_type(
    id: u64,
    is_definition: bool,
    placeholder: Compound,
    types: &Types,
    module: &mut Module,
) -> Result<Ty> {
    match types.get_if_supported(id)? {
        Some(ty) => Ok(ty),
        None if is_definition => types.get(id),
        None => module.pool.intern(placeholder),
    }
}

fn check_names(module: &Module) -> Result<()> {
    // LLVM gives each name bytes of its own. Names that overlap could add up to the square of the input.
    if module.globals.iter().map(|global| u64::from(global.name.len)).sum::<u64>() > 4 * module.strings.len() as u64 {
        bail!(Malformed, "symbol names overlap in the string table");
    }
    let hasher = foldhash::fast::RandomState::default();
    let mut seen = HashTable::<GlobalId>::with_capacity(module.globals.len());
    for (id, _) in module.all_globals().filter(|(_, global)| global.name.len != 0) {
        let name = module.name(id);
        let hash_name = |&other: &GlobalId| hasher.hash_one(module.name(other));
        match seen.entry(hasher.hash_one(name), |&other| module.name(other) == name, hash_name) {
            Entry::Occupied(_) => return Err(add_symbol_name(error!(Invalid, "duplicate symbol name"), name)),
            Entry::Vacant(entry) => _ = entry.insert(id),
        }
    }
    Ok(())
}

fn add_symbol_name(error: Error, name: &[u8]) -> Error {
    error.located(|location| location.symbol = (!name.is_empty()).then(|| String::from_utf8_lossy(name).into_owned()))
}

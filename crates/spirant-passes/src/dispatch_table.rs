//! Which functions an indirect call can reach: those whose address is taken, and whose type is the call's.
//!
//! A function that only C++ vtables refer to is further limited to calls through its own slots. Otherwise a virtual
//! function that calls another of the same type would appear to be recursive, and drivers reject recursion.

use hashbrown::HashMap;
use spirant_ir::{Compound, GlobalKind, Pool, Ty, Value};
use spirant_link::{Program, References, Symbol};
use std::ops::RangeInclusive;

/// In the Itanium ABI, the offset to the top and the RTTI pointer precede slot 0.
const VTABLE_HEADER_LENGTH: usize = 2;

/// The possible callees of a program's indirect calls.
#[derive(Default)]
pub struct DispatchTable {
    /// The address-taken functions, by [`encode_structure`] of their type.
    by_type: HashMap<Vec<u8>, Vec<Symbol>>,
    /// The slots that a function may occupy; `None` if anything but a vtable refers to it.
    vtable_slots: HashMap<Symbol, Option<Vec<RangeInclusive<u32>>>>,
}

impl DispatchTable {
    /// Records the function addresses that `symbol` uses.
    pub(crate) fn add_references(&mut self, program: &Program, symbol: Symbol, references: &References) {
        let positions = collect_vtable_slots(program, symbol);
        for &function in references.addresses.iter().filter(|&&target| program.is_function(target)) {
            let mut is_new = false;
            let slots = self.vtable_slots.entry(function).or_insert_with(|| {
                is_new = true;
                Some(Vec::new())
            });
            match (slots.as_mut(), positions.get(&function)) {
                (Some(slots), Some(found)) => slots.extend_from_slice(found),
                _ => *slots = None,
            }
            if is_new && !program.is_undefined_weak(function) {
                let (module, global) = program.locate_module(function);
                let key = encode_structure(&module.pool, module.global(global).value_type);
                self.by_type.entry(key).or_default().push(function);
            }
        }
    }

    /// Returns the address-taken functions whose type is `signature`.
    pub(crate) fn get_functions(&self, pool: &Pool, signature: Ty) -> &[Symbol] {
        self.by_type.get(&encode_structure(pool, signature)).map_or(&[], Vec::as_slice)
    }

    /// Whether a call through `vtable_slot`, or through any pointer for `None`, can reach `function`.
    pub(crate) fn can_occupy_slot(&self, function: Symbol, vtable_slot: Option<u32>) -> bool {
        match (vtable_slot, self.vtable_slots.get(&function)) {
            (Some(slot), Some(Some(slots))) => slots.iter().any(|range| range.contains(&slot)),
            _ => true,
        }
    }
}

/// Encodes a type so that types of different modules compare equal if they differ only in the names of structs.
fn encode_structure(pool: &Pool, ty: Ty) -> Vec<u8> {
    let mut bytes = Vec::new();
    append_structure(pool, ty, &mut bytes);
    bytes
}

fn append_structure(pool: &Pool, ty: Ty, bytes: &mut Vec<u8>) {
    let (tag, number, first, rest): (_, _, _, &[Ty]) = match pool.compound(ty) {
        Some(Compound::Array { element, len }) => (b'[', len, Some(element), &[]),
        Some(Compound::Struct { members, packed, .. }) => (b'{', packed.into(), None, members),
        Some(Compound::Function { result, params, .. }) => (b'(', 0, Some(result), params),
        _ => return bytes.extend(format!("{},", spirant_ir::print::ty(pool, ty)).bytes()),
    };
    bytes.push(tag);
    bytes.extend(number.to_le_bytes());
    first.iter().chain(rest).for_each(|&member| append_structure(pool, member, bytes));
    // A call passes variadic arguments as one pointer.
    if let Some((_, _, true)) = pool.signature(ty) {
        append_structure(pool, Ty::ptr(0), bytes);
    }
    bytes.push(b')');
}

/// Maps each function of an Itanium vtable to its possible slots. Empty for any other symbol.
fn collect_vtable_slots(program: &Program, symbol: Symbol) -> HashMap<Symbol, Vec<RangeInclusive<u32>>> {
    let mut slots = HashMap::<_, Vec<_>>::new();
    let (unit, global) = program.locate(symbol);
    let unit = &program.units()[unit];
    let pool = &unit.module.pool;
    let is_vtable = [b"_ZTV", b"_ZTC"].iter().any(|prefix| unit.module.name(global).starts_with(*prefix));
    let (true, GlobalKind::Variable(variable)) = (is_vtable, unit.module.global(global).kind) else { return slots };
    let get_members = |value| pool.aggregate_members(value);
    let get_function = |&entry: &Value| {
        let target = program.resolve_address(unit.symbol(pool.as_stripped_global(entry)?)).ok()?.0;
        program.is_function(target).then_some(target)
    };
    for entries in variable.initializer.into_iter().flat_map(get_members).map(|&table| get_members(table)) {
        // Slot 0 follows the header and precedes no function. Null entries leave its index uncertain.
        let Some(first_function) = entries.iter().position(|entry| get_function(entry).is_some()) else { continue };
        for (index, entry) in entries.iter().enumerate() {
            if let Some(function) = get_function(entry) {
                let range = (index - first_function) as u32..=(index - VTABLE_HEADER_LENGTH.min(first_function)) as u32;
                slots.entry(function).or_default().push(range);
            }
        }
    }
    slots
}

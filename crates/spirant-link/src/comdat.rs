//! Selects one copy of each comdat, and discards the members of the other copies.

use crate::{Program, Symbol};
use hashbrown::HashMap;
use spirant_ir::{ComdatSelection, Result, bail};

/// One unit's copy of a comdat.
struct ComdatCopy {
    selection: ComdatSelection,
    is_in_library: bool,
    /// The size of the variable that has the comdat's name, or 0.
    key_size: u64,
    members: Vec<Symbol>,
}

/// Fills in [`Program::discarded`].
pub(crate) fn discard_duplicate_comdats(program: &mut Program) -> Result<()> {
    let mut selected = HashMap::<&[u8], ComdatCopy>::new();
    for unit_index in 0..program.units().len() {
        for (name, mut copy) in collect_copies(program, unit_index) {
            let Some(first) = selected.get_mut(name) else {
                selected.insert(name, copy);
                continue;
            };
            if replaces_selected_copy(program, name, first, &copy)? {
                std::mem::swap(first, &mut copy);
            }
            program.discarded.extend(copy.members);
        }
    }
    Ok(())
}

/// The comdats of a unit that have members and take part in deduplication.
fn collect_copies<'m>(program: &Program<'m>, unit_index: usize) -> Vec<(&'m [u8], ComdatCopy)> {
    let unit = program.units()[unit_index];
    let module = unit.module;
    let create_copy =
        |selection| ComdatCopy { selection, is_in_library: unit.is_library, key_size: 0, members: Vec::new() };
    let mut copies: Vec<_> =
        module.comdats.iter().map(|comdat| (module.bytes(comdat.name), create_copy(comdat.selection))).collect();
    for (id, global) in module.all_globals().take_while(|_| !module.comdats.is_empty()) {
        let Some((name, copy)) = module.comdat_of(id).map(|index| &mut copies[index]) else { continue };
        copy.members.push(unit.symbol(id));
        if module.name(id) == *name {
            copy.key_size = module.pool.alloc_size(global.value_type);
        }
    }
    copies.retain(|(_, copy)| !copy.members.is_empty() && copy.selection != ComdatSelection::NoDeduplicate);
    copies
}

fn replaces_selected_copy(program: &Program, name: &[u8], selected: &ComdatCopy, copy: &ComdatCopy) -> Result<bool> {
    use ComdatSelection::{Any, ExactMatch, Largest, SameSize};
    let conflict = match (selected.selection, copy.selection) {
        _ if copy.is_in_library => return Ok(false),
        (Any, Any) => return Ok(false),
        (Any | Largest, Any | Largest) => return Ok(copy.key_size > selected.key_size),
        (SameSize, SameSize) | (ExactMatch, ExactMatch) if copy.key_size == selected.key_size => return Ok(false),
        (first, second) if first == second => [selected, copy].map(|copy| format!("size {}", copy.key_size)),
        (first, second) => [first, second].map(|selection| format!("selection kind {}", selection.name())),
    };
    let [first_file, second_file] = [selected, copy].map(|copy| program.get_unit_name(copy.members[0]));
    let ([first, second], name) = (conflict, String::from_utf8_lossy(name));
    bail!(Link, "comdat ${name} has {first} in {first_file}, but {second} in {second_file}")
}

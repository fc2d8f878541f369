//! Adds the location to an error. The body is read again, with names, so a successful run does not pay for this.

use crate::{DebugInfo, Session, Symbol, Unit};
use bumpalo::Bump;
use spirant_ir::{
    DebugLoc, Error, ErrorKind, Field, GlobalId, MemoryBudget, Place, ReadOptions, Reader, Tables, print,
};

/// Adds the file, the function and, if the memory budget allows reading the body again, the instruction.
#[cold]
pub(crate) fn add_function_context(error: Error, session: &Session, symbol: Symbol, budget: MemoryBudget) -> Error {
    if !error.required_features().is_empty() {
        return error;
    }
    let inlined = error.place().origin.and_then(|origin| session.inline_plan.resolve_origin(origin));
    let (symbol, error) = match inlined {
        Some((callee, origin)) => (callee, error.located(|location| location.origin = Some(origin))),
        None => (symbol, error),
    };
    let prototype = session.get_abi(symbol).prototype;
    if error.kind() == ErrorKind::Memory || prototype != symbol {
        // The error has no instruction in the input.
        return session
            .add_symbol_context(error, prototype)
            .located(|location| (location.origin, location.source) = (None, None));
    }
    let (unit, global) = session.locate(symbol);
    // Debug records count as instructions, so they must be kept or dropped as in the first read.
    let debug = inlined.is_none() && session.settings.debug_info != DebugInfo::Strip;
    session
        .add_symbol_context(error, symbol)
        .located(|location| _ = add_instruction_context(location, &session.units()[unit], global, debug, budget))
}

fn add_instruction_context(
    location: &mut Place,
    unit: &Unit,
    function: GlobalId,
    debug: bool,
    budget: MemoryBudget,
) -> Option<()> {
    let origin = location.origin.take()?;
    let (arena, mut reader) = (Bump::new(), unit.input.create_reader());
    let mut pool = unit.module.pool.overlay(Tables::default());
    pool.budget = budget;
    let body = reader.read_body(function, ReadOptions { debug, names: true }, &mut pool, &arena).ok()?;
    let index = origin as usize;
    location.instruction = (index < body.insts.len()).then(|| print::instruction(unit.module, &pool, &body, index));
    if location.source.is_none() {
        location.source = body.metadata.offsets.get(index).and_then(|&offset| unit.input.source_line(offset));
    }
    location.debug_location = format_debug_location(body.metadata.location(origin)?, &mut *reader, &arena);
    Some(())
}

fn format_debug_location(location: DebugLoc, reader: &mut dyn Reader, arena: &Bump) -> Option<String> {
    let file = reader.read_node(location.scope, arena).ok()?.get(Field::File).as_node()?;
    let name = reader.read_node(file, arena).ok()?.get(Field::Filename).as_string()?;
    Some(format!("{}:{}:{}", String::from_utf8_lossy(name), location.line, location.column))
}

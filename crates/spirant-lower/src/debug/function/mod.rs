//! Emits the debug info of one function, on the worker that selected it.
//!
//! A line or a scope is emitted where it changes, and extends at most to the end of its block.

mod call_sites;
mod emitter;
mod expressions;
mod lines;
mod scopes;

use super::encoder::Encoder;
use super::metadata::UnitInfo;
use super::requests::Requests;
use crate::readers::Readers;
use crate::{DebugInfo, Session, Symbol};
use bumpalo::Bump;
use emitter::{FunctionEmitter, Tables};
pub(crate) use lines::{DebugRecord, Event, VariableLocation};
use spirant_emit::{Fragment, Mark};
use spirant_ir::{BodyMetadata, MdId, MemoryBudget, Result};

/// A selected function that has a `!dbg` attachment or debug locations.
pub(crate) struct FunctionTrace<'a> {
    pub symbol: Symbol,
    pub subprogram: Option<MdId>,
    pub metadata: &'a BodyMetadata<'a>,
    /// The end of the function's `OpVariable` instructions.
    pub variables_end: Mark,
    /// The memory that remains for the debug info and the fragment.
    pub budget: MemoryBudget,
}

/// The debug info state of a batch.
#[derive(Default)]
pub(crate) struct FunctionDebugInfo {
    /// The events of the function that is being selected.
    pub events: Vec<Event>,
    pub(super) requests: Requests,
    tables: Tables,
    arena: Bump,
    encoder: Option<Encoder>,
    /// The index and the parameters of the previous function's input.
    cached_unit: Option<(usize, Option<UnitInfo>)>,
}

impl FunctionDebugInfo {
    /// Adds the debug info of `function` to `out`, and consumes [`events`](Self::events).
    pub fn emit_function<'m>(
        &mut self,
        session: &'m Session<'m>,
        function: &FunctionTrace,
        readers: &mut Readers<'m>,
        out: &mut Fragment,
    ) -> Result<()> {
        let Self { events, requests, tables, arena, encoder, cached_unit } = self;
        let unit_index = session.locate(function.symbol).0;
        let unit = match *cached_unit {
            Some((index, unit)) if index == unit_index => unit,
            _ => {
                cached_unit
                    .insert((unit_index, UnitInfo::read(session, unit_index, readers.get_reader(unit_index), arena)?))
                    .1
            }
        };
        if let Some(unit) = unit {
            let is_non_semantic = session.settings.debug_info == DebugInfo::NonSemantic100;
            let encoder = encoder.get_or_insert(Encoder::new(is_non_semantic));
            let budget = function.budget.reserve(|| size_of_val(&**events))?;
            let mut emitter = FunctionEmitter::new(unit, encoder, (session, readers), out, requests, tables, budget);
            emitter.emit_concrete_function(function, arena)?;
            emitter.emit_events(events, function, arena)?;
            for unit_index in emitter.list_units() {
                emitter.enter_unit(unit_index, arena)?;
                emitter.emit_retained_variables(arena)?;
            }
            emitter.requests.excess_bytes += emitter.quota.excess_bytes();
        }
        events.clear();
        tables.clear();
        Ok(())
    }

    pub fn clear(&mut self) {
        let Self { events, requests, tables, arena, encoder, cached_unit } = self;
        events.clear();
        requests.clear();
        tables.clear();
        arena.reset();
        (*encoder, *cached_unit) = (None, None);
    }

    pub fn heap_bytes(&self) -> usize {
        let Self { events, requests, tables, arena, .. } = self;
        events.capacity() * size_of::<Event>() + requests.heap_bytes() + tables.heap_bytes() + arena.allocated_bytes()
    }
}

//! `DebugInlinedAt`, for the calls that LLVM inlined and for those that spirant inlined.
//!
//! The two kinds alternate in one chain: a function that spirant inlined may contain code that LLVM inlined.

use super::emitter::{FunctionEmitter, Instance, Scope};
use crate::debug::encoder::Word;
use bumpalo::Bump;
use spirant_emit::Id;
use spirant_emit::spirv::OpenclDebuginfo100Op as Debug;
use spirant_ir::{BodyMetadata, DebugLoc, Field, MdId, NodeKind, Result, SourceLocation};

/// The operands of a `DebugScope`.
#[derive(Clone, Copy, PartialEq)]
pub struct InlinedScope {
    pub scope: Scope,
    pub call_site: Option<Id>,
}

impl FunctionEmitter<'_, '_> {
    /// Returns the scope of `source` unless it is invalid, and then enters the input that has its nodes.
    /// `function_unit` is the input of the function that is being emitted.
    #[inline]
    pub fn emit_source_scope(
        &mut self,
        source: SourceLocation,
        metadata: &BodyMetadata,
        function_unit: u32,
        arena: &mut Bump,
    ) -> Result<Option<InlinedScope>> {
        if let Some(call) = source.call {
            self.emit_inlined_calls(call.origin, metadata, function_unit, arena)?;
        }
        self.emit_scope_in_call(source, function_unit, arena)
    }

    /// Adds the call that has the origin `innermost`, and the calls around it, to `inlined_calls`.
    #[inline(never)]
    fn emit_inlined_calls(
        &mut self,
        innermost: u32,
        metadata: &BodyMetadata,
        function_unit: u32,
        arena: &mut Bump,
    ) -> Result<()> {
        let (mut calls, mut next_origin) = (Vec::new(), Some(innermost));
        while let Some(origin) = next_origin.filter(|origin| !self.inlined_calls.contains_key(origin)) {
            self.inlined_calls.insert(origin, None);
            let Some(source) = metadata.source_location(origin) else { break };
            calls.push((origin, source));
            next_origin = source.call.map(|call| call.origin);
        }
        for (origin, source @ SourceLocation { location, .. }) in calls.into_iter().rev() {
            let scope = self.emit_scope_in_call(source, function_unit, arena)?;
            let call_site = scope.map(|scope| self.emit_inlined_at(location.line, location.column.into(), scope));
            self.inlined_calls.insert(origin, call_site);
        }
        Ok(())
    }

    /// The call of `source`, if it has one, must be in `inlined_calls`.
    #[inline]
    fn emit_scope_in_call(
        &mut self,
        source: SourceLocation,
        function_unit: u32,
        arena: &mut Bump,
    ) -> Result<Option<InlinedScope>> {
        let SourceLocation { location: DebugLoc { scope, inlined_at, .. }, call } = source;
        let mut call_site = call.and_then(|call| self.inlined_calls[&call.origin]);
        let unit_index = call.map_or(function_unit, |call| call.callee_unit);
        if call_site.is_some() != call.is_some() || !self.enter_unit(unit_index, arena)? {
            return Ok(None);
        }
        arena.reset();
        if let Some(inlined_at) = inlined_at {
            let Some(inner) = self.emit_call_site(inlined_at, call_site, arena)? else { return Ok(None) };
            call_site = Some(inner);
        }
        self.emit_scope_at(Some(scope), call_site, arena)
    }

    #[inline]
    fn emit_scope_at(&mut self, id: Option<MdId>, call_site: Option<Id>, arena: &Bump) -> Result<Option<InlinedScope>> {
        let scope = self.emit_scope(id, Instance::from_call_site(call_site), arena)?;
        Ok(scope.map(|scope| InlinedScope { scope, call_site }))
    }

    /// Returns the `DebugInlinedAt` of the `DILocation` `innermost`, and emits it and its callers if they are new.
    /// `outermost` is the caller of the last location in that chain.
    fn emit_call_site(&mut self, innermost: MdId, outermost: Option<Id>, arena: &Bump) -> Result<Option<Id>> {
        let (mut locations, mut next_id, mut caller) = (Vec::new(), Some(innermost), outermost);
        while let Some(id) = next_id {
            if let Some(&call_site) = self.tables.call_sites.get(&(id, outermost)) {
                let Some(call_site) = call_site else { return Ok(None) };
                caller = Some(call_site);
                break;
            }
            // A cycle finds this entry, and is invalid.
            self.tables.call_sites.insert((id, outermost), None);
            let node = self.read_new_node(id, arena)?;
            if node.kind != NodeKind::Location {
                return Ok(None);
            }
            next_id = node.get(Field::InlinedAt).as_node();
            locations.push((id, node));
        }
        for (id, node) in locations.into_iter().rev() {
            let Some(scope) = self.emit_scope_at(node.get(Field::Scope).as_node(), caller, arena)? else {
                return Ok(None);
            };
            caller = Some(self.emit_inlined_at(node.number(Field::Line) as u32, node.number(Field::Column), scope));
            self.tables.call_sites.insert((id, outermost), caller);
        }
        Ok(caller)
    }

    /// `column` is not emitted, but distinguishes two calls on one line.
    fn emit_inlined_at(&mut self, line: u32, column: u64, InlinedScope { scope, call_site }: InlinedScope) -> Id {
        self.intern_local_entity((Debug::DebugInlinedAt, line, column, scope.id, call_site), |emitter| {
            let operands = [emitter.encode_number(line), Word::Id(scope.id), Word::Id(call_site.unwrap_or(scope.id))];
            let operand_count = 2 + usize::from(call_site.is_some());
            emitter.emit_entity(Instance::Concrete, Debug::DebugInlinedAt, &operands[..operand_count])
        })
    }
}

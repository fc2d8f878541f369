//! Inserts lines, scopes and debug records into the code of a function.

use super::FunctionTrace;
use super::call_sites::InlinedScope;
use super::emitter::{File, FunctionEmitter, Instance};
use bumpalo::Bump;
use spirant_emit::spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op};
use spirant_emit::{Id, Mark, Word};
use spirant_ir::{DebugLoc, Md, Result, Value};
use spirant_passes::debug_expressions::decode_expression;

/// The start of the code for one IR instruction, or a debug record.
pub(crate) struct Event {
    pub mark: Mark,
    pub starts_block: bool,
    pub origin: u32,
    pub record: Option<DebugRecord>,
}

/// A `#dbg_declare` or a `#dbg_value`.
#[derive(Clone, Copy)]
pub(crate) struct DebugRecord {
    /// The metadata operands.
    pub variable: Value,
    pub expression: Value,
    pub location: VariableLocation,
}

/// Where the value of a source variable is.
#[derive(Clone, Copy)]
pub(crate) enum VariableLocation {
    /// In the memory of an `OpVariable` or of a pointer parameter.
    Declared(Id),
    /// In the memory that any other pointer points to.
    Indirect(Id),
    Value(Id),
    Constant(u64),
    Unavailable,
}

#[derive(Clone, Copy, PartialEq)]
struct Line {
    file: File,
    line: u32,
    column: u32,
}

#[derive(Clone, Copy)]
struct EncodedRecord {
    op: Debug,
    operands: [Id; 3],
    is_derived: bool,
}

impl FunctionEmitter<'_, '_> {
    pub fn emit_events(&mut self, events: &[Event], function: &FunctionTrace, arena: &mut Bump) -> Result<()> {
        let (&FunctionTrace { metadata, variables_end, .. }, function_unit) = (function, self.unit_index());
        let function_scope = self.concrete_function.map(|scope| InlinedScope { scope, call_site: None });
        let (mut last_scope, mut last_line) = (None, None);
        let (mut cached_nodes, mut location_scope) = (None, None);
        for &Event { mark, starts_block, origin, record } in events {
            self.check_budget()?;
            // A debug record may precede an `alloca`, but no instruction may precede an `OpVariable`.
            let mark = mark.max(variables_end);
            if starts_block {
                (last_scope, last_line) = (None, None);
            }
            let source = metadata.source_location(origin);
            let nodes = source.map(|source| (source.location.scope, source.location.inlined_at, source.call));
            if std::mem::replace(&mut cached_nodes, nodes) != nodes {
                location_scope = match source {
                    Some(source) => self.emit_source_scope(source, metadata, function_unit, arena)?,
                    None => None,
                };
            }
            if location_scope.is_none() && record.is_some() {
                if source.is_some_and(|source| source.call.is_some()) {
                    continue;
                }
                self.enter_unit(function_unit, arena)?;
            }
            // Code without a location retains a scope, because LLVM requires one for every call that it can inline.
            let fallback_scope = last_scope.filter(|_| record.is_none()).or(function_scope);
            let Some(current) = location_scope.or(fallback_scope) else { continue };
            // This precedes the insertions, so that all insertions at `mark` are contiguous in the fragment.
            let instance = Instance::from_call_site(current.call_site);
            let encode_record = |record| self.encode_record(record, metadata.operands, instance, arena);
            let record = record.map(encode_record).transpose()?.flatten();

            if last_scope.replace(current) != Some(current) {
                match current.call_site {
                    Some(call_site) => {
                        self.insert_instruction(mark, Debug::DebugScope as u32, [current.scope.id, call_site])
                    }
                    None => self.insert_instruction(mark, Debug::DebugScope as u32, [current.scope.id]),
                }
            }
            let position = current
                .scope
                .file
                .zip(source.map(|it| it.location).filter(|it| location_scope.is_some() && it.line != 0));
            let line = position.map(|(file, DebugLoc { line, column, .. })| Line { file, line, column });
            // A record that a pass derived has the line of the variable's declaration, which no code there has.
            let keeps_line = record.is_some_and(|record| record.is_derived);
            if !keeps_line && std::mem::replace(&mut last_line, line) != line {
                self.insert_line(mark, line);
            }
            if let Some(EncodedRecord { op, operands, .. }) = record {
                self.insert_instruction(mark, op as u32, operands);
            }
        }
        Ok(())
    }

    fn insert_line(&mut self, mark: Mark, line: Option<Line>) {
        match (line, self.encoder.is_non_semantic) {
            (Some(Line { file, line, column }), false) => {
                self.out.insert_short(
                    mark,
                    Op::Line,
                    [Word::Id(file.path), Word::Literal(line), Word::Literal(column)],
                );
            }
            (Some(Line { file, line, column }), true) => {
                let [line, column] =
                    [line, column].map(|number| self.encoder.declare_constant(self.out, number.into()));
                self.insert_instruction(mark, Debug::DebugLine as u32, [file.source, line, line, column, column]);
            }
            (None, false) => self.out.insert_at(mark, Op::NoLine, |_| {}),
            (None, true) => self.insert_instruction(mark, Debug::DebugNoLine as u32, []),
        }
    }

    /// Emits the entities of `record`, and returns its instruction unless one of them is invalid.
    fn encode_record(
        &mut self,
        record: DebugRecord,
        operands: &[Md],
        instance: Instance,
        arena: &mut Bump,
    ) -> Result<Option<EncodedRecord>> {
        let variable = operands.get(record.variable.index()).and_then(|operand| operand.as_node());
        let Some((variable, (expression, edit))) = variable.zip(decode_expression(operands, record.expression)) else {
            return Ok(None);
        };
        let Some(variable) = self.emit_variable(variable, instance, arena)? else { return Ok(None) };
        let is_indirect = matches!(record.location, VariableLocation::Indirect(_));
        let is_declared = matches!(record.location, VariableLocation::Declared(_));
        let expression = match edit {
            Some(edit) => self.emit_edited_expression(expression, edit, is_declared, arena)?,
            None => self.emit_expression(expression, is_indirect, arena)?,
        };
        let Some(expression) = expression else { return Ok(None) };
        let (op, value) = match if expression.is_exact { record.location } else { VariableLocation::Unavailable } {
            VariableLocation::Declared(id) => (Debug::DebugDeclare, id),
            VariableLocation::Indirect(id) | VariableLocation::Value(id) => (Debug::DebugValue, id),
            VariableLocation::Constant(bits) => (Debug::DebugValue, self.encoder.declare_constant(self.out, bits)),
            // An undefined value terminates the location of an earlier record.
            VariableLocation::Unavailable => (Debug::DebugValue, self.encoder.declare_undef(self.out)),
        };
        Ok(Some(EncodedRecord { op, operands: [variable, value, expression.id], is_derived: edit.is_some() }))
    }
}

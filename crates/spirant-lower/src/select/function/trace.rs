//! Records the positions of debug locations and debug records in the code, for [`crate::debug`].

use crate::context::EmitContext;
use crate::debug::{Event, FunctionTrace, VariableLocation};
use crate::select::function::FunctionSelector;
use crate::settings::DebugInfo;
use spirant_emit::Mark;
use spirant_ir::analysis::Dominators;
use spirant_ir::{
    AttachmentKind, Cfg, Constant, DebugRecord, Inst, MdId, Op as IrOp, Result, Value, arena_bytes, strip_pointer_casts,
};

/// The state for selecting a function that has debug info.
pub struct Tracer<'s> {
    subprogram: Option<MdId>,
    cfg: Cfg<'s>,
    /// Built when a record first refers to a value of another block.
    dominators: Option<Dominators<'s>>,
    starts_block: bool,
}

impl<'s, 'm> FunctionSelector<'s, 'm> {
    /// Returns `None` if the function has no debug info, or if debug info is stripped.
    pub fn create_tracer(&self, cfg: &Cfg<'s>) -> Option<Tracer<'s>> {
        let subprogram = self.body.metadata.function_attachment(AttachmentKind::Dbg);
        if self.session.settings.debug_info == DebugInfo::Strip
            || subprogram.is_none() && self.body.metadata.locations.is_empty()
        {
            return None;
        }
        Some(Tracer { subprogram, cfg: *cfg, dominators: None, starts_block: true })
    }

    /// Records the instruction `index`, which was just selected and whose code starts at `mark`.
    pub fn trace_instruction(&mut self, tracer: &mut Tracer<'s>, mark: Mark, index: usize) {
        let inst = &self.body.insts[index];
        let record = match (inst.op, inst.args) {
            (IrOp::Debug(kind), &[variable, expression, ref values @ ..]) => {
                let location = if let [value] = values {
                    self.locate_variable(tracer, kind, *value, index)
                } else {
                    VariableLocation::Unavailable
                };
                Some(crate::debug::DebugRecord { variable, expression, location })
            }
            _ if mark == self.out.mark() || self.is_static_alloca(inst) => return,
            _ => None,
        };
        let starts_block = std::mem::replace(&mut tracer.starts_block, inst.op.is_terminator());
        self.debug_info.events.push(Event { mark, starts_block, origin: inst.origin, record });
    }

    /// Emits the debug info of the function, which must be completely selected.
    pub fn emit_debug_info(&mut self, Tracer { subprogram, .. }: Tracer) -> Result<()> {
        let budget = self.pool.budget.reserve(|| self.pool.heap_bytes() + arena_bytes(self.arena))?;
        let (metadata, variables_end) = (self.body.metadata, self.variables_mark);
        let function = FunctionTrace { symbol: self.symbol, subprogram, metadata, variables_end, budget };
        let EmitContext { session, readers, out, .. } = &mut self.constants.types.context;
        self.debug_info.emit_function(session, &function, readers, out)
    }

    fn is_static_alloca(&self, inst: &Inst) -> bool {
        matches!(inst.op, IrOp::Alloca { .. }) && self.pool.as_bits(inst.args[0]).is_some()
    }

    /// Returns the location that the debug record at index `user` gives its variable.
    fn locate_variable(
        &self,
        tracer: &mut Tracer<'s>,
        kind: DebugRecord,
        value: Value,
        user: usize,
    ) -> VariableLocation {
        let Some(index) = value.as_inst() else {
            return if kind == DebugRecord::Value {
                self.locate_constant(value)
            } else {
                VariableLocation::Unavailable
            };
        };
        if kind == DebugRecord::Declare
            && let Some(id) = self.find_declared_storage(value).and_then(|variable| self.values[variable].id)
        {
            return VariableLocation::Declared(id);
        }
        // Unlike any other use, a record need not be dominated by its value.
        let is_defined = match self.body.range(self.block).contains(&index) {
            true => index < user,
            false if index < self.body.params => true,
            false => {
                let build_dominators = || Dominators::new(&self.body, &tracer.cfg, self.arena);
                tracer.dominators.get_or_insert_with(build_dominators).dominates(index, self.block)
            }
        };
        match (self.values[index].id.filter(|_| is_defined), kind) {
            (Some(id), DebugRecord::Declare) => VariableLocation::Indirect(id),
            (Some(id), DebugRecord::Value) => VariableLocation::Value(id),
            (None, _) => VariableLocation::Unavailable,
        }
    }

    /// Returns the index of the static `alloca` or the parameter that `pointer` is a cast of.
    fn find_declared_storage(&self, pointer: Value) -> Option<usize> {
        let index = strip_pointer_casts(self.pool, self.body.insts, pointer).as_inst()?;
        let inst = &self.body.insts[index];
        (matches!(inst.op, IrOp::Param) && inst.ty.is_ptr() || self.is_static_alloca(inst)).then_some(index)
    }

    /// Describes a scalar by its bits, because a constant of its own type could require an additional capability.
    fn locate_constant(&self, value: Value) -> VariableLocation {
        match self.pool.constant(value) {
            _ if self.type_of(value).is_vector() || self.type_of(value).is_compound() => VariableLocation::Unavailable,
            Some(Constant::Zero) => VariableLocation::Constant(0),
            Some(Constant::Bits(bits)) if bits >> 32 == 0 || self.session.pointer_bits == 64 => {
                VariableLocation::Constant(bits)
            }
            _ => VariableLocation::Unavailable,
        }
    }
}

//! `!alias.scope` and `!noalias`, where SPV_INTEL_memory_access_aliasing is allowed. A scope means something only
//! within a function, so each function declares its own.

use crate::select::function::FunctionSelector;
use spirant_emit::spirv::{Decoration, MemoryAccess, Op};
use spirant_emit::{Extension, Id, Section};
use spirant_ir::{AttachmentKind, Inst, MdId, Op as IrOp, Result};

const KINDS: [(AttachmentKind, MemoryAccess, Decoration); 2] = [
    (AttachmentKind::AliasScope, MemoryAccess::ALIAS_SCOPE_INTEL_MASK, Decoration::AliasScopeINTEL),
    (AttachmentKind::NoAlias, MemoryAccess::NO_ALIAS_INTEL_MASK, Decoration::NoAliasINTEL),
];

impl<'s, 'm> FunctionSelector<'s, 'm> {
    /// The scope lists of an instruction, in the order of [`KINDS`].
    fn declare_scope_lists(&mut self, inst: &Inst) -> Result<[Option<Id>; 2]> {
        let mut lists = [None; 2];
        if self.allowed().has(Extension::SPV_INTEL_memory_access_aliasing) {
            for (list, (kind, ..)) in lists.iter_mut().zip(KINDS) {
                if let Some(node) = self.body.metadata.attachment(inst.origin, kind) {
                    *list = self.declare_alias_node(Op::AliasScopeListDeclINTEL, node)?;
                }
            }
        }
        Ok(lists)
    }

    /// `None` if the metadata does not have the shape of a list, a scope or a domain.
    fn declare_alias_node(&mut self, op: Op, node: MdId) -> Result<Option<Id>> {
        if let Some(&id) = self.alias_declarations.get(&(op, node)) {
            return Ok(id);
        }
        let operands = self.read_node(node)?.operands;
        let (inner, parts) = match op {
            Op::AliasScopeListDeclINTEL => (Op::AliasScopeDeclINTEL, operands),
            Op::AliasScopeDeclINTEL => (Op::AliasDomainDeclINTEL, operands.get(1..2).unwrap_or_default()),
            _ => (op, &[][..]),
        };
        let parts =
            parts.iter().map(|part| part.as_node().map_or(Ok(None), |part| self.declare_alias_node(inner, part)));
        let parts = parts.collect::<Result<Option<Vec<_>>>>()?.filter(|parts| !parts.is_empty() || inner == op);
        let id = parts.map(|parts| {
            let id = self.out.id();
            self.out.inst(Section::Decorations, op, |o| _ = o.id(id).ids(&parts));
            id
        });
        self.alias_declarations.insert((op, node), id);
        Ok(id)
    }

    /// Emits a load or store with the scope lists after its other memory operands.
    pub fn emit_aliased_access(&mut self, inst: &Inst, op: Op, ids: &[Id], [mut mask, align]: [u32; 2]) -> Result<()> {
        let lists = self.declare_scope_lists(inst)?;
        mask |=
            lists.iter().zip(KINDS).filter(|(list, _)| list.is_some()).fold(0, |mask, (_, row)| mask | row.1.bits());
        self.out.inst(Section::Code, op, |o| {
            o.ids(ids).words(&[mask, align]).ids(lists[0].as_slice()).ids(lists[1].as_slice());
        });
        Ok(())
    }

    pub fn decorate_aliasing_call(&mut self, inst: &Inst, result: Id) -> Result<()> {
        if matches!(inst.op, IrOp::Call { .. }) && !self.calls_builtin(inst)? {
            for (list, (.., decoration)) in self.declare_scope_lists(inst)?.into_iter().zip(KINDS) {
                let Some(list) = list else { continue };
                self.out
                    .inst(Section::Decorations, Op::DecorateId, |o| _ = o.id(result).word(decoration as u32).id(list));
            }
        }
        Ok(())
    }
}

//! Moves values into variables where the new edges break SSA form.
//!
//! Phis would have to pass each live value through each level of nesting, which is quadratic. Drivers promote these
//! variables to registers.

use super::analysis::Analysis;
use bumpalo::Bump;
use spirant_ir::analysis::Dominators;
use spirant_ir::edit::Editor;
use spirant_ir::{Align, BlockId, Body, Builder, Cfg, Flags, Inst, Op, Pool, Result, Ty, Value};

/// An `alloca` in the entry block that is only loaded and stored as a whole.
#[derive(Clone, Copy)]
pub(super) struct Variable {
    pointer: Value,
    ty: Ty,
    align: Align,
}

impl Variable {
    pub fn new(editor: &mut Editor, ty: Ty) -> Self {
        let first = editor.block_insts(BlockId::ENTRY).next().expect("the entry block has a terminator");
        let (pointer, align) = editor.insert_before(first, |b| b.alloca(ty));
        Self { pointer, ty, align }
    }

    pub fn build_load(self, b: &mut Builder) -> Value {
        b.load(self.ty, self.pointer, self.align, Flags::empty())
    }

    pub fn build_store(self, b: &mut Builder, value: Value) {
        if !(value.is_constant() && b.pool.is_undefined(value)) {
            b.store(value, self.pointer, self.align, Flags::empty());
        }
    }
}

/// Replaces each phi of `block` with a load of a variable that its predecessors store. After that, the edges to
/// `block` can be redirected through new blocks.
pub(super) fn demote_phis(editor: &mut Editor, analysis: &Analysis, block: BlockId) {
    for phi in analysis.iter_phis(block).map(Value::inst) {
        let inst = editor.inst(phi);
        let variable = Variable::new(editor, inst.ty);
        // The variable is only read on entry to `block`, so a store on the way to another successor has no effect.
        let mut entries: Vec<_> = inst.pairs().collect();
        entries.sort_by_key(|entry| entry.1);
        entries.dedup_by_key(|entry| entry.1);
        for (value, source) in entries {
            editor.insert_before(analysis.get_terminator(source), |b| variable.build_store(b, value));
        }
        let load = editor.insert_before(phi, |b| variable.build_load(b));
        editor.replace_instruction(phi, load);
    }
}

/// Passes a value through a variable to each use that its definition no longer dominates. Every execution still
/// reaches the definition first. A logical pointer cannot be stored, so it is computed again at the use.
pub(crate) fn restore_dominance<'a>(body: &Body<'a>, pool: &mut Pool, arena: &'a Bump) -> Result<Body<'a>> {
    let cfg = Cfg::new(body, arena);
    let dominators = Dominators::new(body, &cfg, arena);
    // For each block: the first instruction after the phis, and the merge instruction or else the terminator.
    let anchors = arena.alloc_slice_fill_with(body.blocks.len(), |index| {
        let range = body.range(BlockId::new(index));
        let find = |predicate: fn(Op) -> bool| range.clone().find(|&index| predicate(body.insts[index].op));
        [find(|op| op != Op::Phi), find(Op::is_merge)].map(|found| found.unwrap_or(range.end - 1))
    });
    let variables = arena.alloc_slice_fill_copy(body.insts.len(), None);
    let mut editor = Editor::new(body, pool, arena);
    // Each instruction whose operands are unchecked, with its block and the instruction to insert loads before.
    let mut pending = Vec::new();
    for &block in cfg.order {
        let users = body.range(block).rev().filter(|&user| !matches!(body.insts[user].op, Op::Debug(_)));
        pending.extend(users.map(|user| (Value::inst(user), block, Value::inst(user.min(anchors[block.index()][1])))));
        while let Some((user, block, anchor)) = pending.pop() {
            let inst = editor.inst(user);
            let mut operands = None;
            for (position, &operand) in inst.args.iter().enumerate() {
                let Some(index) = operand.as_inst() else { continue };
                let source = if inst.op == Op::Phi { inst.args[position + 1].as_block() } else { None };
                let (block, anchor) = source.map_or((block, anchor), |it| (it, Value::inst(anchors[it.index()][1])));
                if dominators.dominates(index, block) {
                    continue;
                }
                let definition = &body.insts[index];
                operands.get_or_insert_with(|| inst.args.to_vec())[position] = if is_logical_pointer(definition.op) {
                    let Inst { op, ty, flags, args, .. } = *definition;
                    let copy = editor.insert_before(anchor, |b| b.push(op, ty, flags, args));
                    pending.push((copy, block, copy));
                    copy
                } else {
                    let variable = *variables[index].get_or_insert_with(|| {
                        let variable = Variable::new(&mut editor, definition.ty);
                        let next = anchors[dominators.containing_block(index).index()][0].max(index + 1);
                        editor.insert_before(Value::inst(next), |b| variable.build_store(b, operand));
                        variable
                    });
                    editor.insert_before(anchor, |b| variable.build_load(b))
                };
            }
            operands.inspect(|operands| editor.set_operands(user, operands));
        }
        editor.check_budget()?;
    }
    Ok(editor.finish())
}

/// Whether `op` yields a logical pointer or a callee after the `memory` pass.
fn is_logical_pointer(op: Op) -> bool {
    matches!(op, Op::Gep { .. } | Op::TypedPointer { .. } | Op::SymbolAddress(_))
}

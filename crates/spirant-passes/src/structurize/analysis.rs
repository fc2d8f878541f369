//! The analyses that the steps of the structurizer share.

use bumpalo::Bump;
use spirant_ir::analysis::{Dominators, Loops};
use spirant_ir::edit::Editor;
use spirant_ir::{BlockId, Body, Cfg, Inst, Op, Pool, SpirvOp, Ty, Value};

/// A body and its analyses. Tables are indexed by block, and a loop is identified by its header.
pub(super) struct Analysis<'a> {
    pub body: Body<'a>,
    pub cfg: Cfg<'a>,
    pub dominators: Dominators<'a>,
    pub loops: Loops<'a>,
    /// Whether the block has a convergent operation.
    pub is_convergent: &'a [bool],
    /// Whether the block, or any block of the loop that it heads, has a convergent operation.
    pub contains_convergent: &'a [bool],
}

impl<'a> Analysis<'a> {
    pub fn new(body: Body<'a>, cfg: Cfg<'a>, arena: &'a Bump) -> Self {
        let dominators = Dominators::new(&body, &cfg, arena);
        let loops = Loops::new(&body, &cfg, &dominators, arena);
        let is_convergent = arena.alloc_slice_fill_with(body.blocks.len(), |index| {
            body.block(BlockId::new(index)).iter().any(is_convergent)
        });
        let contains_convergent = arena.alloc_slice_copy(is_convergent);
        for &block in cfg.order.iter().rev() {
            if let Some(header) = get_enclosing_loop(&loops, block) {
                contains_convergent[header.index()] |= contains_convergent[block.index()];
            }
        }
        Self { body, cfg, dominators, loops, is_convergent, contains_convergent }
    }

    /// The innermost loop that contains `block` and has another header.
    pub fn get_enclosing_loop(&self, block: BlockId) -> Option<BlockId> {
        get_enclosing_loop(&self.loops, block)
    }

    /// The terminator of `block`, as an id for an editor.
    pub fn get_terminator(&self, block: BlockId) -> Value {
        Value::inst(self.body.range(block).end - 1)
    }

    /// The indices of the phis of `block`.
    pub fn iter_phis(&self, block: BlockId) -> impl Iterator<Item = usize> + use<'a> {
        let insts = self.body.insts;
        self.body.range(block).take_while(move |&index| insts[index].op == Op::Phi)
    }

    /// Creates an editor in which unreachable blocks are empty. The caller must remove their entries from phis.
    pub fn create_editor<'p, 'm>(&self, pool: &'p mut Pool<'m>, arena: &'a Bump) -> Editor<'a, 'p, 'm> {
        let mut editor = Editor::new(&self.body, pool, arena);
        for block in self.body.block_ids().filter(|&block| !self.cfg.is_reachable(block)) {
            self.body.range(block).for_each(|index| editor.remove_instruction(Value::inst(index)));
            let origin = self.body.terminator(block).origin;
            editor.append_to_block(block, origin, |b| b.inst(Op::Unreachable, Ty::VOID, &[]));
        }
        for phi in self.cfg.order.iter().flat_map(|&block| self.iter_phis(block)) {
            let inst = &self.body.insts[phi];
            if inst.pairs().any(|(_, source)| !self.cfg.is_reachable(source)) {
                let entries = inst.pairs().filter(|&(_, source)| self.cfg.is_reachable(source));
                let operands: Vec<_> = entries.flat_map(|(value, source)| [value, source.into()]).collect();
                editor.set_operands(Value::inst(phi), &operands);
            }
        }
        editor
    }
}

fn get_enclosing_loop(loops: &Loops, block: BlockId) -> Option<BlockId> {
    if loops.is_header(block) { loops.parent_loop(block) } else { loops.innermost_loop(block) }
}

/// Whether the behavior of `inst` may depend on the set of work-items that execute it together.
fn is_convergent(inst: &Inst) -> bool {
    match inst.op {
        Op::Call { .. } => true,
        Op::Spirv(SpirvOp::Core(opcode)) => spirant_grammar::instruction(spirant_grammar::Opcode(opcode))
            .is_none_or(|it| ["ControlBarrier", "Group", "Subgroup"].iter().any(|&name| it.name().starts_with(name))),
        _ => false,
    }
}

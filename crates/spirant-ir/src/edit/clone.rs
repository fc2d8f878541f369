//! Clones one body into another, as inlining does.

use super::Editor;
use crate::{ArenaVec, BlockId, Body, Op, Value, ValueKind};

/// The copy of a body in an [`Editor`]. No edge leads to it yet.
pub struct ClonedBody<'a> {
    /// The copy of the entry block.
    pub entry: BlockId,
    /// The copies of the `ret` instructions.
    pub returns: &'a [Value],
}

impl<'a> Editor<'a, '_, '_> {
    /// Copies the blocks of `source`, with `arguments` for its parameters and `origin` for every instruction.
    ///
    /// The types of `source` must be valid in the editor's pool. `map_operand` translates its constant and metadata
    /// operands. Debug records are not copied.
    pub fn clone_body(
        &mut self,
        source: &Body,
        arguments: &[Value],
        origin: u32,
        mut map_operand: impl FnMut(Value) -> Value,
    ) -> ClonedBody<'a> {
        let (arena, first_block) = (self.builder.arena, self.layout.block_count());
        let is_copied = |&index: &usize| !matches!(source.insts[index].op, Op::Debug(_));
        // Ids are assigned in advance, because an operand may be defined in a later block.
        let values = arena.alloc_slice_fill_copy(source.insts.len(), Value::inst(0));
        values[..source.params].copy_from_slice(arguments);
        let indices = source.block_ids().flat_map(|block| source.range(block)).filter(is_copied);
        for (index, id) in indices.zip(self.builder.insts().len()..) {
            values[index] = Value::inst(id);
        }
        let mut map_value = |&value: &Value| match value.kind() {
            ValueKind::Inst(index) => values[index],
            ValueKind::Block(block) => BlockId::new(first_block + block.index()).into(),
            ValueKind::Literal(_) => value,
            _ => map_operand(value),
        };
        let mut returns = ArenaVec::new_in(arena);
        for block in source.block_ids() {
            let new_block = self.create_block();
            for inst in source.range(block).filter(is_copied).map(|index| &source.insts[index]) {
                let args = arena.alloc_slice_fill_iter(inst.args.iter().map(&mut map_value));
                let copy = self.append_to_block(new_block, origin, |b| b.push(inst.op, inst.ty, inst.flags, args));
                returns.extend((inst.op == Op::Ret).then_some(copy));
            }
        }
        ClonedBody { entry: BlockId::new(first_block), returns: returns.into_bump_slice() }
    }
}

//! The order of the instructions in each block, as doubly linked lists.

use crate::{ArenaVec, BlockId, Body, Value};
use bumpalo::Bump;

#[derive(Clone, Copy, Default)]
struct InstNode {
    block: Option<BlockId>,
    previous: Option<Value>,
    next: Option<Value>,
}

#[derive(Clone, Copy, Default)]
struct BlockNode {
    first: Option<Value>,
    last: Option<Value>,
}

pub(super) struct Layout<'a> {
    /// By instruction id. The table may end before instructions that were never inserted.
    insts: ArenaVec<'a, InstNode>,
    blocks: ArenaVec<'a, BlockNode>,
}

impl<'a> Layout<'a> {
    pub fn new(body: &Body, arena: &'a Bump) -> Self {
        let insts = ArenaVec::with_capacity_in(body.insts.len() + body.insts.len() / 4, arena);
        let mut layout = Self { insts, blocks: ArenaVec::with_capacity_in(body.blocks.len(), arena) };
        for block in body.block_ids() {
            layout.create_block();
            body.range(block).for_each(|index| layout.insert(Value::inst(index), block, None));
        }
        layout
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn create_block(&mut self) -> BlockId {
        self.blocks.push(BlockNode::default());
        BlockId::new(self.blocks.len() - 1)
    }

    pub fn containing_block(&self, inst: Value) -> Option<BlockId> {
        self.insts.get(inst.index())?.block
    }

    pub fn iter_block(&self, block: BlockId) -> impl Iterator<Item = Value> {
        std::iter::successors(self.blocks[block.index()].first, |inst| self.insts[inst.index()].next)
    }

    /// The link to the instruction after `inst`, or to the first one of `block`.
    fn next_link(&mut self, block: BlockId, inst: Option<Value>) -> &mut Option<Value> {
        inst.map_or(&mut self.blocks[block.index()].first, |inst| &mut self.insts[inst.index()].next)
    }

    /// The link to the instruction before `inst`, or to the last one of `block`.
    fn previous_link(&mut self, block: BlockId, inst: Option<Value>) -> &mut Option<Value> {
        inst.map_or(&mut self.blocks[block.index()].last, |inst| &mut self.insts[inst.index()].previous)
    }

    /// Inserts `inst` into `block`, before `next` or at the end.
    pub fn insert(&mut self, inst: Value, block: BlockId, next: Option<Value>) {
        self.insts.resize(self.insts.len().max(inst.index() + 1), InstNode::default());
        let previous = self.previous_link(block, next).replace(inst);
        *self.next_link(block, previous) = Some(inst);
        self.insts[inst.index()] = InstNode { block: Some(block), previous, next };
    }

    pub fn remove(&mut self, inst: Value) {
        let InstNode { block, previous, next } = std::mem::take(&mut self.insts[inst.index()]);
        let block = block.expect("the instruction is in a block");
        *self.next_link(block, previous) = next;
        *self.previous_link(block, next) = previous;
    }

    /// Moves `first` and the instructions after it to a new block. Returns that block and its last instruction.
    pub fn split_block(&mut self, first: Value) -> (BlockId, Value) {
        let (block, mut current) = (self.create_block(), first);
        loop {
            let next = self.insts[current.index()].next;
            self.remove(current);
            self.insert(current, block, None);
            let Some(next) = next else { return (block, current) };
            current = next;
        }
    }
}

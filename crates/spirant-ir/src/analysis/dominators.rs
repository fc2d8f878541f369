//! Dominance and post-dominance, with queries in constant time.

use super::Cfg;
use super::tree::DominatorTree;
use crate::{BlockId, Body};
use bumpalo::Bump;

/// The dominator tree of the reachable blocks.
#[derive(Clone, Copy)]
pub struct Dominators<'a> {
    tree: DominatorTree<'a>,
    /// The block of each instruction; the entry block for a parameter.
    blocks: &'a [BlockId],
}

impl<'a> Dominators<'a> {
    /// Computes the dominators of a body in which every block has a terminator.
    pub fn new(body: &Body, cfg: &Cfg, arena: &'a Bump) -> Self {
        let successors = |block| body.terminator(block).successors();
        let predecessors = |block| cfg.predecessors(block).iter().copied();
        let tree = DominatorTree::new(body.blocks.len(), [BlockId::ENTRY].into_iter(), successors, predecessors, arena);
        let blocks = arena.alloc_slice_fill_copy(body.insts.len(), BlockId::ENTRY);
        for block in body.block_ids() {
            blocks[body.range(block)].fill(block);
        }
        Self { tree, blocks }
    }

    /// Whether `block` is reachable and every path from the entry to it contains `dominator`.
    #[inline]
    pub fn block_dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        self.tree.is_ancestor(dominator, block)
    }

    /// Whether the block of the instruction with index `inst` dominates `block`.
    #[inline]
    pub fn dominates(&self, inst: usize, block: BlockId) -> bool {
        self.block_dominates(self.blocks[inst], block)
    }

    /// The immediate dominator; `None` for the entry block and for an unreachable block.
    pub fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        self.tree.parent(block)
    }

    /// The block that contains the instruction with index `inst`; the entry block for a parameter.
    #[inline]
    pub fn containing_block(&self, inst: usize) -> BlockId {
        self.blocks[inst]
    }
}

/// The post-dominator tree of the reachable blocks that have a path to an exit: a block without successors.
#[derive(Clone, Copy)]
pub struct PostDominators<'a> {
    tree: DominatorTree<'a>,
}

impl<'a> PostDominators<'a> {
    /// Computes the post-dominators of a body in which every block has a terminator.
    pub fn new(body: &Body, cfg: &Cfg, arena: &'a Bump) -> Self {
        let successors = |block| body.terminator(block).successors();
        let predecessors = |block| cfg.predecessors(block).iter().copied();
        let exits = cfg.order.iter().copied().filter(|&block| successors(block).next().is_none());
        Self { tree: DominatorTree::new(body.blocks.len(), exits, predecessors, successors, arena) }
    }

    /// Whether `block` has a path to an exit and every such path contains `post_dominator`.
    pub fn post_dominates(&self, post_dominator: BlockId, block: BlockId) -> bool {
        self.tree.is_ancestor(post_dominator, block)
    }

    /// The immediate post-dominator, if any other block post-dominates `block`.
    pub fn immediate_post_dominator(&self, block: BlockId) -> Option<BlockId> {
        self.tree.parent(block)
    }
}

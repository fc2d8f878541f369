//! The strongly connected components of the control-flow graph, by Kosaraju's algorithm.

use super::Cfg;
use crate::{ArenaVec, BlockId, Body};
use bumpalo::Bump;

/// The maximal cycles of the reachable blocks. Unlike [`Loops`](super::Loops), this includes irreducible ones.
#[derive(Clone, Copy)]
pub struct Cycles<'a> {
    roots: &'a [Option<BlockId>],
}

impl<'a> Cycles<'a> {
    /// Computes the cycles of a body.
    pub fn new(body: &Body, cfg: &Cfg, arena: &'a Bump) -> Self {
        let roots = arena.alloc_slice_fill_copy(body.blocks.len(), None);
        let mut stack = ArenaVec::new_in(arena);
        for (position, &root) in cfg.order.iter().enumerate() {
            if roots[root.index()].is_some() {
                continue;
            }
            stack.push(root);
            while let Some(block) = stack.pop() {
                // The components of earlier blocks are complete.
                for &source in cfg.predecessors(block).iter().filter(|&&source| cfg.position(source) >= position) {
                    if roots[source.index()].is_none() {
                        roots[source.index()] = Some(root);
                        stack.push(source);
                    }
                }
            }
        }
        Self { roots }
    }

    /// The first block, in reverse post-order, of the component of `block`; `None` if `block` is on no cycle.
    pub fn root(&self, block: BlockId) -> Option<BlockId> {
        self.roots[block.index()]
    }

    /// Whether `block` can execute more than once in a call.
    pub fn contains(&self, block: BlockId) -> bool {
        self.root(block).is_some()
    }
}

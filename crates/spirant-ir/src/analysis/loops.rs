//! The nesting forest of natural loops. A loop is identified by its header, which dominates all its blocks.

use super::{Cfg, Dominators};
use crate::{ArenaVec, BlockId, Body};
use bumpalo::Bump;

/// The natural loops of the reachable blocks. Back edges to the same header form one loop.
#[derive(Clone, Copy)]
pub struct Loops<'a> {
    nodes: &'a [Node],
    is_reducible: bool,
}

/// A block in the forest in which the header of a loop is the parent of its other blocks and its inner headers.
#[derive(Clone, Copy, Default)]
struct Node {
    parent: Option<BlockId>,
    is_header: bool,
    /// The index of this node in a pre-order of the forest, and the number of its proper descendants.
    start: u32,
    descendant_count: u32,
}

impl<'a> Loops<'a> {
    /// Computes the loops of a body.
    pub fn new(body: &Body, cfg: &Cfg, dominators: &Dominators, arena: &'a Bump) -> Self {
        let nodes = arena.alloc_slice_fill_copy(body.blocks.len(), Node::default());
        // A union-find structure that maps a block to the header of its outermost loop found so far.
        let representatives = arena.alloc_slice_fill_with(body.blocks.len(), BlockId::new);
        let (mut stack, mut is_reducible) = (ArenaVec::new_in(arena), true);
        // An inner header follows its outer headers in reverse post-order, so inner loops are collapsed first.
        for &header in cfg.order.iter().rev() {
            for &source in cfg.predecessors(header) {
                if dominators.block_dominates(header, source) {
                    stack.push(source);
                } else if cfg.position(source) > cfg.position(header) {
                    is_reducible = false;
                }
            }
            nodes[header.index()].is_header = !stack.is_empty();
            while let Some(block) = stack.pop() {
                let block = find_representative(representatives, block);
                if block != header {
                    representatives[block.index()] = header;
                    nodes[block.index()].parent = Some(header);
                    nodes[header.index()].descendant_count += nodes[block.index()].descendant_count + 1;
                    stack.extend_from_slice(cfg.predecessors(block));
                }
            }
        }
        number_nodes(nodes, cfg, arena);
        Self { nodes, is_reducible }
    }

    /// Whether every cycle is a natural loop. If not, see [`Cycles`](super::Cycles).
    pub fn is_reducible(&self) -> bool {
        self.is_reducible
    }

    /// Whether `block` is the header of a loop.
    pub fn is_header(&self, block: BlockId) -> bool {
        self.nodes[block.index()].is_header
    }

    /// The header of the innermost loop that contains `block`.
    pub fn innermost_loop(&self, block: BlockId) -> Option<BlockId> {
        if self.is_header(block) { Some(block) } else { self.nodes[block.index()].parent }
    }

    /// The header of the loop that directly encloses the loop of `header`.
    pub fn parent_loop(&self, header: BlockId) -> Option<BlockId> {
        self.nodes[header.index()].parent
    }

    /// Whether `header` is the header of a loop that contains `block`, directly or in an inner loop.
    pub fn contains(&self, header: BlockId, block: BlockId) -> bool {
        let header = &self.nodes[header.index()];
        header.is_header && self.nodes[block.index()].start.wrapping_sub(header.start) <= header.descendant_count
    }
}

fn find_representative(representatives: &mut [BlockId], mut block: BlockId) -> BlockId {
    while representatives[block.index()] != block {
        let grandparent = representatives[representatives[block.index()].index()];
        representatives[block.index()] = grandparent;
        block = grandparent;
    }
    block
}

/// Sets `start`, from 1, so that an unreachable block is in no range.
fn number_nodes(nodes: &mut [Node], cfg: &Cfg, arena: &Bump) {
    let next_starts = arena.alloc_slice_fill_copy(nodes.len(), 0);
    let mut next_root_start = 1;
    for &block in cfg.order {
        let node = &mut nodes[block.index()];
        let next_start = node.parent.map_or(&mut next_root_start, |parent| &mut next_starts[parent.index()]);
        node.start = *next_start;
        *next_start += node.descendant_count + 1;
        next_starts[block.index()] = node.start + 1;
    }
}

//! The reachable blocks of a body in reverse post-order, with their predecessors. Linear, and without recursion.

use crate::{ArenaVec, BlockId, Body};
use bumpalo::Bump;

/// The control-flow graph of a body whose blocks all end in a terminator with targets that exist.
#[derive(Clone, Copy, Debug)]
pub struct Cfg<'a> {
    /// The reachable blocks in reverse post-order, so each follows its dominators.
    pub order: &'a [BlockId],
    /// For each block, its position in `order`.
    positions: &'a [u32],
    /// For each block, the index of its first predecessor; a final entry ends the last list.
    starts: &'a [u32],
    predecessors: &'a [BlockId],
}

const UNREACHABLE: u32 = u32::MAX;
/// A body with more blocks gets a separate arena for the temporary lists, so that they are freed.
const MAX_SHARED_ARENA_BLOCK_COUNT: usize = 4096;

impl<'a> Cfg<'a> {
    /// Computes the graph by a depth-first search from the entry block.
    pub fn new(body: &Body<'a>, arena: &'a Bump) -> Self {
        if body.blocks.len() == 1 && body.terminator(BlockId::ENTRY).successors().next().is_none() {
            return Self { order: &[BlockId::ENTRY], positions: &[0], starts: &[0, 0], predecessors: &[] };
        }
        Self::with_order(body, |block| body.terminator(block).successors(), arena)
    }

    /// As [`new`](Self::new), for a body with merge instructions. The blocks of each construct are adjacent, and
    /// precede its continue target and its merge block.
    pub fn new_structured(body: &Body<'a>, arena: &'a Bump) -> Self {
        let get_successors = |block| {
            let declared = body.merge_instruction(block).into_iter().flat_map(|merge| merge.successors().rev());
            body.terminator(block).successors().chain(declared)
        };
        Self::with_order(body, get_successors, arena)
    }

    #[inline]
    fn with_order<S: DoubleEndedIterator<Item = BlockId>>(
        body: &Body<'a>,
        get_successors: impl Fn(BlockId) -> S,
        arena: &'a Bump,
    ) -> Self {
        let count = body.blocks.len();
        let separate_arena = Bump::new();
        let temporary = if count > MAX_SHARED_ARENA_BLOCK_COUNT { &separate_arena } else { arena };
        let positions = arena.alloc_slice_fill_copy(count, UNREACHABLE);
        let order = compute_reverse_post_order(get_successors, positions, arena, temporary);
        for (position, block) in order.iter().enumerate() {
            positions[block.index()] = position as u32;
        }

        // A counting sort of the edges by target. `last_sources` removes duplicate edges.
        let last_sources = temporary.alloc_slice_fill_copy(count, None);
        let mut edges = ArenaVec::with_capacity_in(2 * order.len(), temporary);
        let starts = arena.alloc_slice_fill_copy(count + 1, 0u32);
        for &block in order {
            for target in body.terminator(block).successors() {
                if last_sources[target.index()].replace(block) != Some(block) {
                    edges.push((block, target));
                    starts[target.index()] += 1;
                }
            }
        }
        for index in 0..count {
            starts[index + 1] += starts[index];
        }
        let predecessors = arena.alloc_slice_fill_copy(edges.len(), BlockId::ENTRY);
        for &(block, target) in edges.iter().rev() {
            starts[target.index()] -= 1;
            predecessors[starts[target.index()] as usize] = block;
        }
        Self { order, positions, starts, predecessors }
    }

    /// Whether a path leads from the entry to the block.
    #[inline]
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.positions[block.index()] != UNREACHABLE
    }

    /// The position of a reachable block in [`order`](Self::order).
    #[inline]
    pub fn position(&self, block: BlockId) -> usize {
        self.positions[block.index()] as usize
    }

    /// The reachable blocks that branch to this one, each once, in reverse post-order.
    #[inline]
    pub fn predecessors(&self, block: BlockId) -> &'a [BlockId] {
        &self.predecessors[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
}

/// Visits the last target first, so that the result keeps `then` before `else` and a loop before its exit.
fn compute_reverse_post_order<'a, S: DoubleEndedIterator<Item = BlockId>>(
    get_successors: impl Fn(BlockId) -> S,
    visited: &mut [u32],
    arena: &'a Bump,
    temporary: &Bump,
) -> &'a [BlockId] {
    let mut order = ArenaVec::with_capacity_in(visited.len(), arena);
    let mut stack = ArenaVec::with_capacity_in(visited.len(), temporary);
    stack.push((BlockId::ENTRY, get_successors(BlockId::ENTRY)));
    visited[0] = 0;
    while let Some((block, targets)) = stack.last_mut() {
        match targets.rfind(|target| visited[target.index()] == UNREACHABLE) {
            Some(target) => {
                visited[target.index()] = 0;
                stack.push((target, get_successors(target)));
            }
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order.into_bump_slice()
}

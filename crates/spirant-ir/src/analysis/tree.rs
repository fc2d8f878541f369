//! The dominator tree of a graph of blocks, by the Lengauer-Tarjan algorithm with path compression. The iterative
//! algorithms are quadratic on shapes that compilers emit, such as many early exits.

use crate::{ArenaVec, BlockId};
use bumpalo::Bump;

/// The number of a block that is not in the tree. Other nodes are numbered in depth-first pre-order from [`ROOT`].
const NONE: u32 = 0;
/// A virtual node that precedes every root block.
const ROOT: u32 = 1;

#[derive(Clone, Copy)]
pub(super) struct DominatorTree<'a> {
    /// The node number of each block.
    numbers: &'a [u32],
    nodes: &'a [Node],
}

#[derive(Clone, Copy)]
struct Node {
    block: Option<BlockId>,
    /// The parent in the depth-first tree; after path compression, any ancestor.
    ancestor: u32,
    /// The node with the least semidominator on the path from this node up to, and excluding, `ancestor`.
    best: u32,
    semidominator: u32,
    dominator: u32,
    /// The linked list of the nodes whose semidominator is this node.
    bucket_head: u32,
    bucket_next: u32,
    /// The index and size of this node's subtree in a pre-order of the dominator tree.
    start: u32,
    size: u32,
}

impl Node {
    fn new(block: Option<BlockId>, number: u32, parent: u32) -> Self {
        Self {
            block,
            ancestor: parent,
            best: number,
            semidominator: number,
            dominator: NONE,
            bucket_head: NONE,
            bucket_next: NONE,
            start: 0,
            size: u32::from(number != NONE),
        }
    }
}

impl<'a> DominatorTree<'a> {
    /// Builds the tree of the blocks reachable from `roots`. No edge may lead to a root.
    pub fn new<S: Iterator<Item = BlockId>, P: Iterator<Item = BlockId>>(
        block_count: usize,
        roots: impl Iterator<Item = BlockId>,
        successors: impl Fn(BlockId) -> S,
        predecessors: impl Fn(BlockId) -> P,
        arena: &'a Bump,
    ) -> Self {
        let numbers = arena.alloc_slice_fill_copy(block_count, NONE);
        let mut nodes = ArenaVec::with_capacity_in(block_count + 2, arena);
        nodes.extend([Node::new(None, NONE, NONE), Node::new(None, ROOT, NONE)]);
        let mut stack = ArenaVec::with_capacity_in(block_count, arena);
        stack.extend(roots.map(|root| (root, ROOT)));
        while let Some((block, parent)) = stack.pop() {
            if numbers[block.index()] == NONE {
                let number = nodes.len() as u32;
                numbers[block.index()] = number;
                nodes.push(Node::new(Some(block), number, parent));
                stack.extend(successors(block).map(|target| (target, number)));
            }
        }
        let nodes = nodes.into_bump_slice_mut();
        compute_dominators(nodes, |block| predecessors(block).map(|source| numbers[source.index()]), arena);
        number_subtrees(nodes, arena);
        Self { numbers, nodes }
    }

    #[inline]
    fn node(&self, block: BlockId) -> &Node {
        &self.nodes[self.numbers[block.index()] as usize]
    }

    /// Whether both blocks are in the tree, and `ancestor` is `block` or above it.
    #[inline]
    pub fn is_ancestor(&self, ancestor: BlockId, block: BlockId) -> bool {
        let ancestor = self.node(ancestor);
        self.node(block).start.wrapping_sub(ancestor.start) < ancestor.size
    }

    /// The parent of `block`, unless that is the virtual root or `block` is not in the tree.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.nodes[self.node(block).dominator as usize].block
    }
}

fn compute_dominators<P: Iterator<Item = u32>>(nodes: &mut [Node], predecessors: impl Fn(BlockId) -> P, arena: &Bump) {
    let mut path = ArenaVec::new_in(arena);
    for current in (ROOT as usize..nodes.len()).rev() {
        let mut member = nodes[current].bucket_head as usize;
        while member != NONE as usize {
            let best = compress_path(nodes, member, current, &mut path);
            let is_immediate = nodes[best].semidominator == nodes[member].semidominator;
            nodes[member].dominator = if is_immediate { current } else { best } as u32;
            member = nodes[member].bucket_next as usize;
        }
        let Some(block) = nodes[current].block else { break };
        let mut minimum = nodes[current].ancestor;
        for predecessor in predecessors(block).filter(|&number| number != NONE) {
            let best = compress_path(nodes, predecessor as usize, current, &mut path);
            minimum = minimum.min(nodes[best].semidominator);
        }
        nodes[current].semidominator = minimum;
        nodes[current].bucket_next = std::mem::replace(&mut nodes[minimum as usize].bucket_head, current as u32);
    }
    for current in 2..nodes.len() {
        let Node { dominator, semidominator, .. } = nodes[current];
        if dominator != semidominator {
            nodes[current].dominator = nodes[dominator as usize].dominator;
        }
    }
}

/// Returns the node with the least semidominator among `from` and its ancestors numbered above `current`.
fn compress_path(nodes: &mut [Node], from: usize, current: usize, path: &mut ArenaVec<u32>) -> usize {
    let mut upper = from;
    while nodes[upper].ancestor as usize > current {
        path.push(upper as u32);
        upper = nodes[upper].ancestor as usize;
    }
    while let Some(lower) = path.pop() {
        let (Node { ancestor, best, .. }, lower) = (nodes[upper], lower as usize);
        if nodes[best as usize].semidominator < nodes[nodes[lower].best as usize].semidominator {
            nodes[lower].best = best;
        }
        nodes[lower].ancestor = ancestor;
        upper = lower;
    }
    nodes[from].best as usize
}

/// Computes `start` and `size`. A node's dominator has a lower number, so no traversal of the tree is needed.
fn number_subtrees(nodes: &mut [Node], arena: &Bump) {
    for current in (2..nodes.len()).rev() {
        nodes[nodes[current].dominator as usize].size += nodes[current].size;
    }
    let next_offsets = arena.alloc_slice_fill_copy(nodes.len(), 1u32);
    for current in 2..nodes.len() {
        let dominator = nodes[current].dominator as usize;
        nodes[current].start = nodes[dominator].start + next_offsets[dominator];
        next_offsets[dominator] += nodes[current].size;
    }
}

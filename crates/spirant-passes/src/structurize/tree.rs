//! The nesting and the order of the blocks of a reducible graph.
//!
//! The tree is the dominator tree with a further node for each loop, which is the parent of the header and of the
//! blocks after the loop. A child is an *arm*, which its parent branches to directly, or a *join*, which follows the
//! construct of its parent. Positions are a pre-order with the arms first, so every edge but a back edge leads to a
//! greater position: to an arm of its source, to a join of an ancestor, or to the continue target of a loop.

use super::analysis::Analysis;
use bumpalo::Bump;
use spirant_ir::{ArenaVec, BlockId, Op};

/// From this nesting depth, a chain of conditions continues after each selection and not inside it.
pub(super) const MAX_CHAIN_DEPTH: u32 = 32;
/// From this nesting depth, the blocks of one loop body form a flat sequence of guarded joins.
const MAX_SELECTION_DEPTH: u32 = 128;
/// The size limit for an exit block that is placed inside its loop. Work-items that leave the loop in different
/// iterations execute it separately.
const MAX_BREAK_BLOCK_INSTRUCTIONS: usize = 32;

/// The index of a block's node is that of the block. The nodes of loops follow.
pub(super) type NodeId = usize;
/// The index of a node in the output order. No edge leads to position 0.
pub(super) type Position = u32;

#[derive(Clone, Copy, Default)]
pub(super) struct Node<'a> {
    pub position: Position,
    pub arms: &'a [NodeId],
    /// In topological order.
    pub joins: &'a [NodeId],
    /// For a join: whether work-items with other targets can arrive before it.
    pub is_guarded: bool,
    /// The greatest target of the edges that leave this subtree through the merge block that encloses it, or 0.
    pub max_target: Position,
    /// Whether an edge to the continue target passes no join in this subtree.
    pub has_tail_continue: bool,
    /// The number of nodes in this subtree.
    pub size: u32,
    /// `None` for the root, and for a continue target.
    parent: Option<NodeId>,
    is_join: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub header: BlockId,
    /// The index of the enclosing loop.
    pub parent: Option<usize>,
    /// The original block that is the continue target, if any.
    pub latch: Option<BlockId>,
    /// The position of the continue target, which is the last one inside the loop.
    pub continue_position: Position,
    /// The greatest target of the exits that stay inside the enclosing loop, or 0.
    pub max_target: Position,
    /// Whether an exit also leaves the enclosing loop.
    pub has_multilevel_exit: bool,
    /// The number of edges that leave the loop from a block that is in no inner loop.
    exit_count: u32,
}

/// What an edge is in terms of the innermost loop of its source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    Arm(NodeId),
    /// To a join inside the loop.
    Forward(Position),
    Continue,
    Break(Position),
    /// From the continue target to the header.
    Back,
}

pub(super) struct Tree<'a, 't> {
    analysis: &'t Analysis<'a>,
    pub nodes: &'a mut [Node<'a>],
    pub loops: ArenaVec<'a, Loop>,
    /// The reachable nodes in reverse post-order. Parents precede their children.
    pub order: &'a [NodeId],
    /// For each block, the index of the innermost loop that it is placed in.
    pub block_loops: &'a mut [Option<usize>],
}

impl<'a, 't> Tree<'a, 't> {
    pub fn new(analysis: &'t Analysis<'a>, arena: &'a Bump) -> Self {
        let block_loops = arena.alloc_slice_fill_copy(analysis.body.blocks.len(), None);
        let mut tree = Self { analysis, nodes: &mut [], loops: ArenaVec::new_in(arena), order: &[], block_loops };
        tree.collect_loops(arena);
        tree.move_break_blocks();
        tree.select_latches();
        tree.assign_parents();
        tree.compute_sizes();
        tree.limit_depth(arena);
        tree.collect_children(arena);
        tree.compute_sizes();
        tree.assign_positions();
        tree.propagate_exits();
        tree.place_guards();
        tree
    }

    /// The index of the loop that `node` represents, if it is no block.
    pub fn as_loop(&self, node: NodeId) -> Option<usize> {
        node.checked_sub(self.block_loops.len())
    }

    fn get_loop_node(&self, index: usize) -> NodeId {
        self.block_loops.len() + index
    }

    /// The node that a forward edge to `block` enters.
    fn get_entry_node(&self, block: BlockId) -> NodeId {
        match self.block_loops[block.index()] {
            Some(index) if self.loops[index].header == block => self.get_loop_node(index),
            _ => block.index(),
        }
    }

    /// The loop `innermost` and the loops around it. Their number is bounded.
    fn iter_loops(&self, innermost: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(innermost, |&index| self.loops[index].parent)
    }

    fn is_back_edge(&self, source: BlockId, target: BlockId) -> bool {
        self.analysis.cfg.position(target) <= self.analysis.cfg.position(source)
    }

    fn collect_loops(&mut self, arena: &'a Bump) {
        let Analysis { body, cfg, loops, .. } = self.analysis;
        let mut order = ArenaVec::with_capacity_in(cfg.order.len(), arena);
        for &block in cfg.order {
            let parent = self.analysis.get_enclosing_loop(block).and_then(|header| self.block_loops[header.index()]);
            self.block_loops[block.index()] = if loops.is_header(block) { Some(self.loops.len()) } else { parent };
            if loops.is_header(block) {
                order.push(self.get_loop_node(self.loops.len()));
                self.loops.push(Loop {
                    header: block,
                    parent,
                    latch: None,
                    continue_position: 0,
                    max_target: 0,
                    has_multilevel_exit: false,
                    exit_count: 0,
                });
            }
            order.push(block.index());
            if let Some(index) = self.block_loops[block.index()] {
                let header = self.loops[index].header;
                let exits = body.terminator(block).successors().filter(|&target| !loops.contains(header, target));
                self.loops[index].exit_count += exits.count() as u32;
            }
        }
        self.order = order.into_bump_slice();
        self.nodes = arena.alloc_slice_fill_default(self.get_loop_node(self.loops.len()));
    }

    /// Places the block of `if (condition) { ...; break; }` inside its loop, where it needs no guard.
    fn move_break_blocks(&mut self) {
        let Analysis { body, cfg, loops, .. } = self.analysis;
        for &block in cfg.order {
            let &[source] = cfg.predecessors(block) else { continue };
            let Some(header) = loops.innermost_loop(source).filter(|&it| !loops.contains(it, block)) else { continue };
            let index = self.block_loops[header.index()].expect("a header is in its loop");
            let terminator = body.terminator(block);
            let is_leaf = match terminator.successors().next() {
                Some(target) => {
                    terminator.op == Op::Br && cfg.predecessors(target).len() > 1 && !loops.is_header(target)
                }
                // The exit from the header or from the latch is the regular one.
                None => source != header && body.terminator(source).successors().all(|target| target != header),
            };
            let size = body.block(block).iter().filter(|inst| !matches!(inst.op, Op::Debug(_))).count();
            if is_leaf
                && size <= MAX_BREAK_BLOCK_INSTRUCTIONS
                && self.loops[index].exit_count > 1
                && !self.analysis.is_convergent[block.index()]
            {
                self.block_loops[block.index()] = Some(index);
            }
        }
    }

    /// Makes a latch with several predecessors the continue target, so that `continue` needs no guard. Work-items are
    /// not guaranteed to reconverge there.
    fn select_latches(&mut self) {
        let Analysis { body, cfg, .. } = self.analysis;
        for index in 0..self.loops.len() {
            let header = self.loops[index].header;
            let mut latches =
                cfg.predecessors(header).iter().copied().filter(|&source| self.is_back_edge(source, header));
            let (Some(latch), None) = (latches.next(), latches.next()) else { continue };
            let is_in_loop = |block: BlockId| self.iter_loops(self.block_loops[block.index()]).any(|it| it == index);
            let terminator = body.terminator(latch);
            if latch != header
                && self.block_loops[latch.index()] == Some(index)
                && cfg.predecessors(latch).len() > 1
                && !self.analysis.is_convergent[latch.index()]
                && terminator.op != Op::Switch
                && terminator.successors().all(|target| target == header || !is_in_loop(target))
            {
                self.loops[index].latch = Some(latch);
            }
        }
    }

    fn assign_parents(&mut self) {
        let Analysis { cfg, dominators, .. } = self.analysis;
        for &block in &cfg.order[1..] {
            let (node, mut enclosing_loop) = (self.get_entry_node(block), self.block_loops[block.index()]);
            if let Some(index) = self.as_loop(node) {
                self.nodes[block.index()].parent = Some(node);
                enclosing_loop = self.loops[index].parent;
            } else if enclosing_loop.is_some_and(|index| self.loops[index].latch == Some(block)) {
                continue;
            }
            let dominator = dominators.immediate_dominator(block).expect("the block is reachable and not the entry");
            let exited_loops = self.iter_loops(self.block_loops[dominator.index()]);
            let exited_loop = exited_loops.take_while(|&index| Some(index) != enclosing_loop).last();
            let sources = cfg.predecessors(block).iter().filter(|&&source| !self.is_back_edge(source, block));
            self.nodes[node].is_join = sources.count() > 1 || exited_loop.is_some();
            self.nodes[node].parent = Some(exited_loop.map_or(dominator.index(), |index| self.get_loop_node(index)));
        }
    }

    /// The node of a loop also counts for its continue target.
    fn compute_sizes(&mut self) {
        for &node in self.order {
            self.nodes[node].size = 1 + u32::from(self.as_loop(node).is_some());
        }
        for &node in self.order.iter().rev() {
            if let Some(parent) = self.nodes[node].parent {
                self.nodes[parent].size += self.nodes[node].size;
            }
        }
    }

    /// Turns arms and descendants into joins where the nesting would be too deep.
    fn limit_depth(&mut self, arena: &Bump) {
        #[derive(Clone, Copy, Default)]
        struct Nesting {
            last_join: Option<NodeId>,
            largest_arm: Option<NodeId>,
            arm_count: u32,
            /// An upper bound that excludes the optional selections of `branches.rs`.
            depth: u32,
            /// The node whose joins all descendants in the same loop become.
            flat_root: Option<NodeId>,
        }
        let nestings = arena.alloc_slice_fill_copy(self.nodes.len(), Nesting::default());
        for &node in self.order {
            let Some(nesting) = self.nodes[node].parent.map(|parent| &mut nestings[parent]) else { continue };
            if self.nodes[node].is_join {
                nesting.last_join = Some(node);
            } else {
                nesting.arm_count += 1;
                let larger_arm = nesting.largest_arm.filter(|&arm| self.nodes[arm].size > self.nodes[node].size);
                nesting.largest_arm = larger_arm.or(Some(node));
            }
        }
        for &node in self.order {
            let Some(parent) = self.nodes[node].parent else { continue };
            let (outer, is_join) = (nestings[parent], self.nodes[node].is_join);
            let is_loop_body = !is_join && self.as_loop(parent).is_some();
            if let Some(root) = outer.flat_root.filter(|_| !is_loop_body) {
                (self.nodes[node].parent, self.nodes[node].is_join) = (Some(root), true);
                (nestings[node].depth, nestings[node].flat_root) = (nestings[root].depth + 1, Some(root));
                continue;
            }
            let is_nested = if is_join {
                outer.last_join != Some(node)
            } else if is_loop_body || outer.last_join.is_some() {
                true
            } else if outer.arm_count == 1 && self.analysis.body.terminator(BlockId::new(parent)).op != Op::Switch {
                false
            } else {
                self.nodes[node].is_join = outer.depth >= MAX_CHAIN_DEPTH && outer.largest_arm == Some(node);
                !self.nodes[node].is_join
            };
            let depth = outer.depth + u32::from(is_nested);
            (nestings[node].depth, nestings[node].flat_root) = (depth, (depth >= MAX_SELECTION_DEPTH).then_some(node));
        }
    }

    fn collect_children(&mut self, arena: &'a Bump) {
        let get_key = |&node: &NodeId| (self.nodes[node].parent, self.nodes[node].is_join);
        let children = arena.alloc_slice_copy(self.order);
        children.sort_by_key(get_key);
        let groups =
            ArenaVec::from_iter_in(children.chunk_by(|first, second| get_key(first) == get_key(second)), arena);
        for group in groups {
            match self.nodes[group[0]] {
                Node { parent: Some(parent), is_join: true, .. } => self.nodes[parent].joins = group,
                Node { parent: Some(parent), .. } => self.nodes[parent].arms = group,
                _ => {}
            }
        }
    }

    fn assign_positions(&mut self) {
        for &node in self.order {
            let Node { position, arms, joins, .. } = self.nodes[node];
            let mut next_position = position + 1;
            for &child in arms.iter().chain(joins) {
                self.nodes[child].position = next_position;
                next_position += self.nodes[child].size;
                if let Some(index) = self.as_loop(node).filter(|_| child == arms[0]) {
                    self.loops[index].continue_position = next_position;
                    self.loops[index].latch.inspect(|latch| self.nodes[latch.index()].position = next_position);
                    next_position += 1;
                }
            }
        }
    }

    pub fn classify_edge(&self, source: BlockId, target: BlockId) -> Edge {
        let node = self.get_entry_node(target);
        let position = match self.as_loop(node).map(|index| &self.loops[index]) {
            Some(target_loop) if target_loop.latch == Some(source) => return Edge::Back,
            Some(target_loop) if self.is_back_edge(source, target) => target_loop.continue_position,
            _ if self.nodes[node].parent.is_some() && !self.nodes[node].is_join => return Edge::Arm(node),
            _ => self.nodes[node].position,
        };
        match self.block_loops[source.index()].map(|index| self.loops[index].continue_position) {
            Some(end) if position == end => Edge::Continue,
            Some(end) if position > end => Edge::Break(position),
            _ => Edge::Forward(position),
        }
    }

    /// Records each edge in its source node, or in the loops that it leaves.
    fn propagate_exits(&mut self) {
        for &source in self.analysis.cfg.order {
            for target in self.analysis.body.terminator(source).successors() {
                let edge = self.classify_edge(source, target);
                let node = &mut self.nodes[source.index()];
                match (edge, self.block_loops[source.index()]) {
                    (Edge::Forward(position), _) => node.max_target = node.max_target.max(position),
                    (Edge::Continue, _) => node.has_tail_continue = true,
                    (Edge::Break(position), Some(mut index)) => {
                        let is_exited = |loops: &[Loop], outer: usize| position > loops[outer].continue_position;
                        while let Some(outer) = self.loops[index].parent.filter(|&it| is_exited(&self.loops, it)) {
                            self.loops[index].has_multilevel_exit = true;
                            index = outer;
                        }
                        self.loops[index].max_target = self.loops[index].max_target.max(position);
                    }
                    _ => {}
                }
            }
        }
    }

    /// Computes `is_guarded`, and extends `max_target` and `has_tail_continue` from each node to its subtree.
    fn place_guards(&mut self) {
        for &node in self.order.iter().rev() {
            let Node { position, size, arms, joins, mut max_target, mut has_tail_continue, .. } = self.nodes[node];
            match self.as_loop(node) {
                Some(index) => max_target = self.loops[index].max_target,
                None => {
                    for &arm in arms {
                        max_target = max_target.max(self.nodes[arm].max_target);
                        has_tail_continue |= self.nodes[arm].has_tail_continue;
                    }
                }
            }
            for &id in joins {
                let join = &mut self.nodes[id];
                join.is_guarded = max_target > join.position || joins.last() != Some(&id);
                (max_target, has_tail_continue) = (max_target.max(join.max_target), join.has_tail_continue);
            }
            self.nodes[node].max_target = if max_target >= position + size { max_target } else { 0 };
            self.nodes[node].has_tail_continue = has_tail_continue;
        }
    }
}

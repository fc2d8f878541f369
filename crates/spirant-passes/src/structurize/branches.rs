//! Replaces the terminators with structured ones, following the [`Tree`].
//!
//! An edge to a join branches to the innermost merge block, and from there work-items pass through the merge blocks
//! and guards up to the join. If a guard is on the way, the edge first stores the position of the join in the label.

use super::analysis::Analysis;
use super::phis::EdgeGraph;
use super::tree::{Edge, MAX_CHAIN_DEPTH, NodeId, Position, Tree};
use super::variables::Variable;
use bumpalo::Bump;
use spirant_ir::edit::Editor;
use spirant_ir::{AttachmentKind, BlockId, Body, Builder, Flags, Inst, IntPredicate, Op, Pool, Result, Ty, Value};

/// Where work-items go when they leave a construct.
#[derive(Clone, Copy)]
struct Exit {
    block: BlockId,
    /// The position that `block` leads to without a guard, or 0.
    target: Position,
}

impl Exit {
    /// The exit of the function's outermost level, which no edge takes.
    const NONE: Self = Self { block: BlockId::ENTRY, target: 0 };
}

/// The surroundings of a node.
#[derive(Clone, Copy)]
struct Scope {
    /// The merge block of the innermost selection, or else the continue target of the innermost loop.
    exit: Exit,
    depth: u32,
}

#[derive(Clone, Copy)]
struct LoopBlocks {
    /// The new block with the `LoopMerge`, which precedes the original header.
    header: BlockId,
    continue_target: BlockId,
    merge: Exit,
}

/// A distinct successor of a block.
#[derive(Clone, Copy)]
struct Successor {
    edge: Edge,
    /// Whether any work-item that takes this edge leaves through the exit of the scope.
    reaches_exit: bool,
}

/// Returns the structured body, and whether it has guards.
pub(super) fn build_structured_body<'a>(
    analysis: &Analysis<'a>,
    tree: &Tree<'a, '_>,
    pool: &mut Pool,
    arena: &'a Bump,
) -> Result<(Body<'a>, bool)> {
    let is_unrolled = super::unrolling::choose_unrolled_loops(analysis, pool, arena);
    let (mut editor, block_count) = (analysis.create_editor(pool, arena), analysis.body.blocks.len());
    let loops = arena.alloc_slice_fill_iter(tree.loops.iter().map(|it| LoopBlocks {
        header: editor.create_block(),
        continue_target: it.latch.unwrap_or_else(|| editor.create_block()),
        merge: Exit::NONE,
    }));
    let mut builder = BranchBuilder {
        analysis,
        tree,
        editor,
        graph: EdgeGraph::new(arena),
        scopes: arena.alloc_slice_fill_copy(tree.nodes.len(), Scope { exit: Exit::NONE, depth: 0 }),
        loops,
        is_unrolled,
        successor_indices: arena.alloc_slice_fill_copy(block_count, None),
        label: None,
        origin: 0,
    };
    for &node in tree.order {
        match tree.as_loop(node) {
            Some(index) => builder.build_loop(node, index),
            None => builder.build_block(BlockId::new(node)),
        }
        builder.editor.check_budget()?;
    }
    let BranchBuilder { mut editor, graph, label, .. } = builder;
    graph.update_phis(&mut editor, analysis, arena)?;
    analysis.cfg.order.iter().for_each(|&block| editor.remove_instruction(analysis.get_terminator(block)));
    Ok((editor.finish(), label.is_some()))
}

struct BranchBuilder<'a, 't, 'p, 'm> {
    analysis: &'t Analysis<'a>,
    tree: &'t Tree<'a, 't>,
    /// New terminators follow the old ones, which remain as insertion points until the end.
    editor: Editor<'a, 'p, 'm>,
    graph: EdgeGraph<'a>,
    scopes: &'a mut [Scope],
    loops: &'a mut [LoopBlocks],
    /// By header.
    is_unrolled: &'a [bool],
    /// For each block, its last visited predecessor and its index among the successors of that.
    successor_indices: &'a mut [Option<(BlockId, usize)>],
    label: Option<Variable>,
    /// The origin of new instructions.
    origin: u32,
}

impl BranchBuilder<'_, '_, '_, '_> {
    fn append(&mut self, block: BlockId, op: Op, operands: &[Value]) {
        self.editor.append_to_block(block, self.origin, |b| b.inst(op, Ty::VOID, operands));
        if op.is_terminator() {
            self.graph.add_edges(block, operands.iter().filter_map(|operand| operand.as_block()));
        }
    }

    /// Ends the new `block` with a branch to `target`.
    fn build_forwarder(&mut self, block: BlockId, target: BlockId) {
        self.append(block, Op::Br, &[target.into()]);
    }

    /// Creates a merge block that leads to `exit`.
    fn create_merge(&mut self, exit: Exit) -> Exit {
        let block = self.editor.create_block();
        self.build_forwarder(block, exit.block);
        Exit { block, ..exit }
    }

    fn get_label(&mut self) -> Variable {
        *self.label.get_or_insert_with(|| Variable::new(&mut self.editor, Ty::I32))
    }

    /// Stores the label: the first of `positions` if there is one or if `condition` holds, else the second.
    fn store_label(&mut self, block: BlockId, positions: &[Position], condition: Option<Value>) {
        let label = self.get_label();
        self.editor.append_to_block(block, self.origin, |b| {
            let mut value = b.int(Ty::I32, positions[0].into());
            if let (&[_, second], Some(condition)) = (positions, condition) {
                let second = b.int(Ty::I32, second.into());
                value = b.select(condition, value, second);
            }
            label.build_store(b, value);
        });
    }

    /// Appends a comparison of the label with `position` to the new `block`.
    fn compare_label(&mut self, block: BlockId, predicate: IntPredicate, position: Position) -> Value {
        let label = self.get_label();
        self.graph.add_guard(block);
        self.editor.append_to_block(block, self.origin, |b| {
            let value = label.build_load(b);
            b.icmp_imm(predicate, value, position.into())
        })
    }

    fn get_entry_block(&self, node: NodeId) -> BlockId {
        self.tree.as_loop(node).map_or(BlockId::new(node), |index| self.loops[index].header)
    }

    /// Builds the guards of the joins of `node`, and returns the start of that sequence.
    fn build_joins(&mut self, node: NodeId) -> Option<Exit> {
        let (scope, mut next) = (self.scopes[node], None::<Exit>);
        for &id in self.tree.nodes[node].joins.iter().rev() {
            let (join, entry) = (&self.tree.nodes[id], self.get_entry_block(id));
            self.scopes[id] = scope;
            if !join.is_guarded {
                next = Some(Exit { block: entry, target: join.position });
                continue;
            }
            let guard = self.editor.create_block();
            let condition = self.compare_label(guard, IntPredicate::Eq, join.position);
            if let Some(exit) = next.or_else(|| (scope.depth < MAX_CHAIN_DEPTH).then(|| self.create_merge(scope.exit)))
            {
                self.append(guard, Op::SelectionMerge, &[exit.block.into()]);
                self.scopes[id] = Scope { exit, depth: scope.depth + 1 };
            }
            self.append(guard, Op::CondBr, &[condition, entry.into(), self.scopes[id].exit.block.into()]);
            next = Some(Exit { block: guard, target: 0 });
        }
        next
    }

    fn build_loop(&mut self, node: NodeId, index: usize) {
        let (Analysis { body, cfg, loops, .. }, info) = (self.analysis, self.tree.loops[index]);
        let (scope, LoopBlocks { header, continue_target, .. }) = (self.scopes[node], self.loops[index]);
        self.origin = body.terminator(info.header).origin;
        let first_join = self.build_joins(node);
        let merge = match (info.parent.filter(|_| info.has_multilevel_exit), first_join) {
            (Some(parent), _) => {
                let (block, end) = (self.editor.create_block(), self.tree.loops[parent].continue_position);
                let condition = self.compare_label(block, IntPredicate::Ugt, end);
                let targets = [self.loops[parent].merge.block, first_join.unwrap_or(scope.exit).block];
                self.append(block, Op::CondBr, &[condition, targets[0].into(), targets[1].into()]);
                Exit { block, target: 0 }
            }
            (None, Some(first_join)) => first_join,
            (None, None) if info.max_target != 0 => self.create_merge(scope.exit),
            (None, None) => {
                let block = self.editor.create_block();
                self.append(block, Op::Unreachable, &[]);
                Exit { block, target: 0 }
            }
        };
        self.loops[index].merge = merge;
        let exit = Exit { block: continue_target, target: info.continue_position };
        self.scopes[info.header.index()] = Scope { exit, depth: scope.depth + 1 };
        if info.latch.is_none() {
            self.build_back_edge(continue_target, index);
        }
        // Instruction selection finds the loop's hints by the origin of the merge instruction.
        let latches = cfg.predecessors(info.header).iter().filter(|&&source| loops.contains(info.header, source));
        let mut origins = latches.map(|&latch| body.terminator(latch).origin);
        let hinted = origins.rfind(|&origin| body.metadata.attachment(origin, AttachmentKind::Loop).is_some());
        let operands = [merge.block.into(), continue_target.into()];
        let flags = if self.is_unrolled[info.header.index()] { Flags::UNROLL } else { Flags::empty() };
        let build_merge = |b: &mut Builder| b.inst_with_flags(Op::LoopMerge, Ty::VOID, flags, &operands);
        self.editor.append_to_block(header, hinted.unwrap_or(0), build_merge);
        self.build_forwarder(header, info.header);
    }

    /// Ends `block` with an unconditional back edge. If no edge leaves the loop, a branch that is never taken keeps
    /// the merge block reachable.
    fn build_back_edge(&mut self, block: BlockId, index: usize) {
        let (info, LoopBlocks { header, merge, .. }) = (self.tree.loops[index], self.loops[index]);
        if info.max_target != 0 {
            return self.build_forwarder(block, header);
        }
        let always = self.editor.append_to_block(block, self.origin, |b| b.pool.bits(Ty::I1, 1));
        self.append(block, Op::CondBr, &[always, header.into(), merge.block.into()]);
    }

    /// Returns the distinct successors of `source`, and records their indices.
    fn collect_successors(&mut self, source: BlockId, exit: Exit) -> Vec<Successor> {
        let innermost_loop = self.tree.block_loops[source.index()].map(|index| &self.tree.loops[index]);
        let exit_continues = innermost_loop.is_some_and(|it| it.continue_position == exit.target);
        let mut successors = Vec::new();
        for target in self.analysis.body.terminator(source).successors() {
            let index = &mut self.successor_indices[target.index()];
            if index.is_some_and(|(last_source, _)| last_source == source) {
                continue;
            }
            *index = Some((source, successors.len()));
            let edge = self.tree.classify_edge(source, target);
            let reaches_exit = match edge {
                Edge::Arm(arm) => {
                    self.tree.nodes[arm].max_target != 0 || exit_continues && self.tree.nodes[arm].has_tail_continue
                }
                Edge::Forward(_) => true,
                Edge::Continue => exit_continues,
                Edge::Break(_) | Edge::Back => false,
            };
            successors.push(Successor { edge, reaches_exit });
        }
        successors
    }

    /// Returns the block that an edge from `source` branches to, and the label that it must store.
    fn route_edge(&self, source: BlockId, successor: Successor, exit: Exit) -> (BlockId, Option<Position>) {
        let get_loop = || self.loops[self.tree.block_loops[source.index()].expect("the edge starts in a loop")];
        let leave = |exit: Exit, position| (exit.block, (exit.target != position).then_some(position));
        match successor.edge {
            Edge::Arm(arm) => (self.get_entry_block(arm), None),
            Edge::Forward(position) => leave(exit, position),
            Edge::Break(position) => leave(get_loop().merge, position),
            Edge::Continue if successor.reaches_exit => (exit.block, None),
            Edge::Continue => (get_loop().continue_target, None),
            Edge::Back => (get_loop().header, None),
        }
    }

    fn build_block(&mut self, block: BlockId) {
        let (terminator, scope) = (self.analysis.body.terminator(block), self.scopes[block.index()]);
        self.origin = terminator.origin;
        let first_join = self.build_joins(block.index());
        let successors = self.collect_successors(block, first_join.unwrap_or(scope.exit));
        let is_switch = terminator.op == Op::Switch && successors.len() > 1;
        let arms = self.tree.nodes[block.index()].arms;
        let exit_count = successors.iter().filter(|successor| successor.reaches_exit).count();

        // Where the paths do not meet again, one successor is the merge block, and continues in this scope.
        let get_rank = |&index: &usize| match successors[index] {
            Successor { edge: Edge::Arm(arm), reaches_exit } => (reaches_exit, self.tree.nodes[arm].size),
            _ => (false, 0),
        };
        let has_merging_successor =
            first_join.is_none() && if is_switch { exit_count == 0 } else { arms.len() == 2 && exit_count < 2 };
        let merging_successor = (0..successors.len()).max_by_key(get_rank).filter(|_| has_merging_successor);
        // A conditional branch out of the scope needs no selection, but drivers optimize one better.
        let has_exit_edge = successors.iter().any(|it| it.reaches_exit && !matches!(it.edge, Edge::Arm(_)));
        let is_selection =
            is_switch || arms.len() == 2 || arms.len() == 1 && has_exit_edge && scope.depth < MAX_CHAIN_DEPTH;
        let exit = match first_join {
            Some(first_join) => first_join,
            None if is_selection && !has_merging_successor => self.create_merge(scope.exit),
            None => scope.exit,
        };
        let is_selection = is_selection || first_join.is_some() && !arms.is_empty();

        let (mut targets, mut labels) = (Vec::with_capacity(successors.len()), Vec::new());
        for (index, &successor) in successors.iter().enumerate() {
            let (mut target, label) = self.route_edge(block, successor, exit);
            if let Edge::Arm(arm) = successor.edge {
                let is_nested = is_selection && merging_successor != Some(index);
                self.scopes[arm] = Scope { exit, depth: scope.depth + u32::from(is_nested) };
            } else if is_switch && (label.is_some() || !successor.reaches_exit) {
                let case = self.editor.create_block();
                label.inspect(|&label| self.store_label(case, &[label], None));
                self.build_forwarder(case, std::mem::replace(&mut target, case));
            } else {
                labels.extend(label);
            }
            targets.push(target);
        }
        // Only an edge that stores the label passes a guard, so the other successor ignores this store.
        if !labels.is_empty() {
            self.store_label(block, &labels, terminator.args.first().copied());
        }
        let merge = merging_successor.map_or(exit.block, |index| targets[index]);
        match (successors.as_slice(), self.tree.block_loops[block.index()]) {
            ([Successor { edge: Edge::Back, .. }], Some(index)) => self.build_back_edge(block, index),
            _ => self.build_terminator(block, terminator, &targets, is_selection.then_some(merge)),
        }
    }

    /// Appends `terminator` with the new `targets` of its distinct successors.
    fn build_terminator(&mut self, block: BlockId, terminator: &Inst, targets: &[BlockId], merge: Option<BlockId>) {
        if let [first, others @ ..] = targets
            && merge.is_none()
            && others.iter().all(|target| target == first)
        {
            return self.append(block, Op::Br, &[(*first).into()]);
        }
        merge.inspect(|&merge| self.append(block, Op::SelectionMerge, &[merge.into()]));
        let get_index = |operand: Value| self.successor_indices[operand.as_block()?.index()];
        let map_operand = |&operand: &Value| get_index(operand).map_or(operand, |(_, index)| targets[index].into());
        let operands: Vec<_> = terminator.args.iter().map(map_operand).collect();
        self.append(block, terminator.op, &operands);
    }
}

//! Updates the phis for the edges of the structured graph.
//!
//! A new block that is no guard is a *forwarder*: it leads to one original block. The forwarders of a block form a
//! tree, and its phis are distributed over that tree. If a guard leads into the tree, the phis become variables.

use super::analysis::Analysis;
use super::variables::demote_phis;
use bumpalo::Bump;
use spirant_ir::edit::Editor;
use spirant_ir::{ArenaVec, BlockId, Op, Result, Value};

/// The entries that fit in the 65,535 words of one instruction.
const MAX_PHI_ENTRIES: usize = 32_766;

/// The edges of the structured graph.
pub(super) struct EdgeGraph<'a> {
    /// The target and the source of each edge.
    edges: ArenaVec<'a, (BlockId, BlockId)>,
    guards: ArenaVec<'a, BlockId>,
}

impl<'a> EdgeGraph<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self { edges: ArenaVec::new_in(arena), guards: ArenaVec::new_in(arena) }
    }

    pub fn add_edges(&mut self, source: BlockId, targets: impl Iterator<Item = BlockId>) {
        self.edges.extend(targets.map(|target| (target, source)));
    }

    pub fn add_guard(&mut self, block: BlockId) {
        self.guards.push(block);
    }

    fn iter_predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> + Clone {
        let edges = &self.edges[self.edges.partition_point(|edge| edge.0 < block)..];
        edges.iter().take_while(move |edge| edge.0 == block).map(|edge| edge.1)
    }

    pub fn update_phis(mut self, editor: &mut Editor, analysis: &Analysis, arena: &Bump) -> Result<()> {
        self.edges.sort_unstable();
        self.edges.dedup();
        self.guards.sort_unstable();
        let block_count = self.edges.iter().map(|edge| edge.0.max(edge.1).index() + 1).max().unwrap_or(0);
        // For each block, the original block or forwarder with several predecessors whose value it passes on.
        let providers = arena.alloc_slice_fill_with(block_count, BlockId::new);
        let values = arena.alloc_slice_fill_copy(block_count, Value::literal(0));
        let (mut tree, mut operands) = (Vec::new(), Vec::new());
        for &block in analysis.cfg.order.iter().filter(|&&block| analysis.iter_phis(block).next().is_some()) {
            if analysis.cfg.predecessors(block).len() > MAX_PHI_ENTRIES
                || !self.collect_forwarders(block, analysis.body.blocks.len(), &mut tree)
            {
                demote_phis(editor, analysis, block);
                continue;
            }
            tree.reverse();
            tree.retain(|&node| {
                let mut sources = self.iter_predecessors(node);
                let (Some(source), None, false) = (sources.next(), sources.next(), node == block) else { return true };
                providers[node.index()] = providers[source.index()];
                false
            });
            for phi in analysis.iter_phis(block).map(Value::inst) {
                let inst = editor.inst(phi);
                inst.pairs().for_each(|(value, source)| values[source.index()] = value);
                for &node in &tree {
                    operands.clear();
                    let get_entry = |source: BlockId| [values[providers[source.index()].index()], source.into()];
                    operands.extend(self.iter_predecessors(node).flat_map(get_entry));
                    match (node == block, operands.iter().step_by(2).all(|&value| value == operands[0])) {
                        (true, true) if operands.len() == 2 => editor.replace_instruction(phi, operands[0]),
                        (true, _) => editor.set_operands(phi, &operands),
                        (false, true) => values[node.index()] = operands[0],
                        (false, false) => {
                            values[node.index()] = editor.prepend_to_block(node, inst.origin, |b| {
                                b.inst_with_flags(Op::Phi, inst.ty, inst.flags, &operands)
                            });
                        }
                    }
                }
                editor.check_budget()?;
            }
        }
        Ok(())
    }

    /// Fills `tree` with `block` and its forwarders, each before its predecessors. Returns whether no guard leads to it.
    fn collect_forwarders(&self, block: BlockId, original_block_count: usize, tree: &mut Vec<BlockId>) -> bool {
        tree.clear();
        tree.push(block);
        let mut next = 0;
        while let Some(&node) = tree.get(next) {
            if self.guards.binary_search(&node).is_ok() {
                return false;
            }
            tree.extend(self.iter_predecessors(node).filter(|source| source.index() >= original_block_count));
            next += 1;
        }
        true
    }
}

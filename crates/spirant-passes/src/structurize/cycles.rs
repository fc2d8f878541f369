//! Rewrites cycles so that each is a natural loop, and so that work-items reach a barrier in the same iteration.
//!
//! The results may have uses that their definitions do not dominate.

use super::analysis::Analysis;
use super::variables::{Variable, demote_phis};
use crate::legalize::MAX_SWITCH_CASES;
use bumpalo::Bump;
use spirant_ir::edit::Editor;
use spirant_ir::{ArenaVec, BlockId, Body, Cfg, Op, Pool, Result, Ty, Value};

/// Loops that are nested deeper than this become one loop with a dispatcher.
///
/// Each of the two rounds of [`normalize_cycles`] can double the depth, and each loop takes two of SPIR-V's 1,023
/// levels of nesting.
const MAX_LOOP_DEPTH: u32 = 64;

/// Returns the analysis of the normalized body, and whether that differs from the input.
pub(super) fn normalize_cycles<'a>(
    mut analysis: Analysis<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
) -> Result<(Analysis<'a>, bool)> {
    let analyze = |body| Analysis::new(body, Cfg::new(&body, arena), arena);
    let mut is_changed = false;
    if let Some(body) = separate_nested_loops(&analysis, pool, arena)? {
        (analysis, is_changed) = (analyze(body), true);
    }
    // The first round leaves the cycles without a convergent operation inside those that have one.
    for (max_depth, cuts_at_convergent) in [(MAX_LOOP_DEPTH, true), (2 * MAX_LOOP_DEPTH + 1, false)] {
        let Some(components) = Components::find(&analysis, max_depth, arena) else { break };
        let body = insert_dispatchers(&analysis, &components, cuts_at_convergent, pool, arena)?;
        (analysis, is_changed) = (analyze(body), true);
    }
    Ok((analysis, is_changed))
}

/// Replaces the target of each edge with `get_target(editor, source, target)`, which is called once for each pair.
fn redirect_edges(
    editor: &mut Editor,
    analysis: &Analysis,
    arena: &Bump,
    mut get_target: impl FnMut(&mut Editor, BlockId, BlockId) -> BlockId,
) -> Result<()> {
    let last_edges = arena.alloc_slice_fill_copy(analysis.body.blocks.len(), None);
    for &source in analysis.cfg.order {
        let mut operands = analysis.body.terminator(source).args.to_vec();
        for operand in &mut operands {
            let Some(target) = operand.as_block() else { continue };
            let cached = last_edges[target.index()].filter(|&(last_source, _)| last_source == source);
            let new_target = cached.map_or_else(|| get_target(editor, source, target), |edge| edge.1);
            last_edges[target.index()] = Some((source, new_target));
            *operand = new_target.into();
        }
        editor.set_operands(analysis.get_terminator(source), &operands);
        editor.check_budget()?;
    }
    Ok(())
}

/// Splits a loop in two if only some of its back edges follow a convergent operation.
///
/// LLVM gives `do { while (divergent) {} barrier(); } while (uniform);` one header. As one loop, its work-items would
/// reach the barrier in different iterations.
fn separate_nested_loops<'a>(analysis: &Analysis<'a>, pool: &mut Pool, arena: &'a Bump) -> Result<Option<Body<'a>>> {
    let Analysis { body, cfg, loops, .. } = analysis;
    // The latest convergent operation that reaches the end of each block by forward edges: twice the position of its
    // block plus 1, or twice that of the header of an inner loop that has one.
    let marks = arena.alloc_slice_fill_copy(body.blocks.len(), 0);
    for (position, &block) in cfg.order.iter().enumerate() {
        let inherited = cfg.predecessors(block).iter().map(|source| marks[source.index()]).max().unwrap_or(0);
        marks[block.index()] = match analysis.contains_convergent[block.index()] {
            true => 2 * position + usize::from(analysis.is_convergent[block.index()]),
            false => inherited,
        };
    }
    let is_inner_back_edge = |source: BlockId, header: BlockId| {
        loops.contains(header, source) && marks[source.index()] <= 2 * cfg.position(header)
    };
    let requires_split = |&header: &BlockId| {
        let latches = || cfg.predecessors(header).iter().filter(|&&source| loops.contains(header, source));
        latches().any(|&latch| is_inner_back_edge(latch, header))
            && latches().any(|&latch| !is_inner_back_edge(latch, header))
    };
    let headers = ArenaVec::from_iter_in(cfg.order.iter().copied().filter(requires_split), arena);
    if headers.is_empty() {
        return Ok(None);
    }
    let mut editor = analysis.create_editor(pool, arena);
    let outer_headers = arena.alloc_slice_fill_copy(body.blocks.len(), None);
    for &header in &headers {
        demote_phis(&mut editor, analysis, header);
        let outer_header = editor.create_block();
        editor.append_to_block(outer_header, body.terminator(header).origin, |b| b.br(header));
        outer_headers[header.index()] = Some(outer_header);
    }
    redirect_edges(&mut editor, analysis, arena, |_, source, target| {
        outer_headers[target.index()].filter(|_| !is_inner_back_edge(source, target)).unwrap_or(target)
    })?;
    Ok(Some(editor.finish()))
}

/// The cycles that are no natural loops: the strongly connected components of each loop's body, and of the function,
/// without back edges and with each inner loop collapsed into its header. Loops that are too deep are not collapsed.
struct Components<'c> {
    analysis: &'c Analysis<'c>,
    /// For each block, the innermost loop within the depth limit that contains it and has another header.
    parents: &'c [Option<BlockId>],
    /// Whether each block heads a loop within the depth limit.
    is_collapsed: &'c [bool],
    /// For each node of a component, the first one in reverse post-order.
    roots: &'c mut [Option<BlockId>],
}

impl<'c> Components<'c> {
    /// Returns `None` if there is no such cycle.
    fn find(analysis: &'c Analysis<'c>, max_depth: u32, arena: &'c Bump) -> Option<Self> {
        let (Analysis { cfg, loops, .. }, block_count) = (analysis, analysis.body.blocks.len());
        let depths = arena.alloc_slice_fill_copy(block_count, 0);
        let parents = arena.alloc_slice_fill_copy(block_count, None);
        let is_collapsed = arena.alloc_slice_fill_copy(block_count, false);
        for &block in cfg.order {
            if let Some(header) = analysis.get_enclosing_loop(block).map(BlockId::index) {
                parents[block.index()] =
                    if is_collapsed[header] { Some(BlockId::new(header)) } else { parents[header] };
                depths[block.index()] = depths[header] + 1;
            }
            is_collapsed[block.index()] = loops.is_header(block) && depths[block.index()] < max_depth;
        }
        if loops.is_reducible() && cfg.order.iter().all(|&block| is_collapsed[block.index()] == loops.is_header(block))
        {
            return None;
        }
        let mut components =
            Self { analysis, parents, is_collapsed, roots: arena.alloc_slice_fill_copy(block_count, None) };
        components.assign_roots(arena);
        Some(components)
    }

    /// The second pass of Kosaraju's algorithm.
    fn assign_roots(&mut self, arena: &Bump) {
        let (cfg, mut stack) = (self.analysis.cfg, ArenaVec::new_in(arena));
        for (position, &root) in cfg.order.iter().enumerate() {
            stack.extend(self.roots[root.index()].is_none().then_some(root));
            while let Some(target) = stack.pop() {
                for &source in cfg.predecessors(target) {
                    if let Some(node) = self.get_source_node(source, target)
                        && cfg.position(node) >= position
                        && self.roots[node.index()].is_none()
                    {
                        self.roots[node.index()] = Some(root);
                        stack.push(node);
                    }
                }
            }
        }
    }

    fn is_back_edge(&self, source: BlockId, target: BlockId) -> bool {
        self.is_collapsed[target.index()] && self.analysis.loops.contains(target, source)
    }

    /// The node in the same graph as `target` that contains `source`. `None` for a back edge, and for an edge from the
    /// header of that graph's loop.
    fn get_source_node(&self, source: BlockId, target: BlockId) -> Option<BlockId> {
        let mut nodes = std::iter::successors(Some(source), |node| self.parents[node.index()]);
        let node = nodes.find(|node| self.parents[node.index()] == self.parents[target.index()]);
        node.filter(|_| !self.is_back_edge(source, target))
    }
}

/// Gives each component one header, which switches on a variable. The edges that enter the component lead to it, and
/// so do the retreating ones.
///
/// With `cuts_at_convergent`, a component with convergent operations instead starts an iteration after each of them,
/// so that each iteration takes all work-items to their next barrier.
fn insert_dispatchers<'a>(
    analysis: &Analysis<'a>,
    components: &Components,
    cuts_at_convergent: bool,
    pool: &mut Pool,
    arena: &'a Bump,
) -> Result<Body<'a>> {
    let (Analysis { body, cfg, .. }, roots) = (analysis, &*components.roots);
    let is_convergent = |node: BlockId| match components.is_collapsed[node.index()] {
        true => analysis.contains_convergent[node.index()],
        false => analysis.is_convergent[node.index()],
    };
    let is_cut_at_convergent = arena.alloc_slice_fill_copy(body.blocks.len(), false);
    for root in cfg.order.iter().filter(|&&node| is_convergent(node)).filter_map(|node| roots[node.index()]) {
        is_cut_at_convergent[root.index()] = cuts_at_convergent;
    }
    let get_dispatching_root = |source: BlockId, target: BlockId| {
        let root = roots[target.index()].filter(|_| !components.is_back_edge(source, target))?;
        let is_cut = match components.get_source_node(source, target) {
            Some(node) if roots[node.index()] == Some(root) && is_cut_at_convergent[root.index()] => {
                is_convergent(node)
            }
            Some(node) if roots[node.index()] == Some(root) => cfg.position(target) <= cfg.position(node),
            _ => true,
        };
        is_cut.then_some(root)
    };

    let mut editor = analysis.create_editor(pool, arena);
    let variable = Variable::new(&mut editor, Ty::I32);
    let mut cases = ArenaVec::new_in(arena);
    for &target in cfg.order {
        let root = cfg.predecessors(target).iter().find_map(|&source| get_dispatching_root(source, target));
        cases.extend(root.map(|root| (root, target)));
    }
    cases.sort_unstable();
    let dispatchers = arena.alloc_slice_fill_copy(body.blocks.len(), BlockId::ENTRY);
    for cases in cases.chunk_by(|first, second| first.0 == second.0) {
        cases.iter().for_each(|&(_, target)| demote_phis(&mut editor, analysis, target));
        let (root, mut dispatcher) = cases[0];
        // Each switch is the default of the next one. A loop that is too deep may have a switch with no case.
        for chunk in cases[1..].chunks(MAX_SWITCH_CASES).chain((cases.len() == 1).then_some(&[][..])) {
            let default = std::mem::replace(&mut dispatcher, editor.create_block());
            editor.append_to_block(dispatcher, body.terminator(root).origin, |b| {
                let mut operands: Vec<Value> = vec![variable.build_load(b), default.into()];
                operands.extend(chunk.iter().flat_map(|&(_, it)| [b.int(Ty::I32, it.index() as i64), it.into()]));
                b.inst(Op::Switch, Ty::VOID, &operands);
            });
        }
        dispatchers[root.index()] = dispatcher;
    }
    redirect_edges(&mut editor, analysis, arena, |editor, source, target| {
        let Some(root) = get_dispatching_root(source, target) else { return target };
        let edge_block = editor.create_block();
        editor.append_to_block(edge_block, body.terminator(source).origin, |b| {
            let case = b.int(Ty::I32, target.index() as i64);
            variable.build_store(b, case);
            b.br(dispatchers[root.index()]);
        });
        edge_block
    })?;
    Ok(editor.finish())
}

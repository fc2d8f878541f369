//! Compares each analysis with its definition on random control-flow graphs.

use bumpalo::Bump;
use spirant_ir::analysis::{Cfg, Cycles, Dominators, Loops, PostDominators, Use, Uses};
use spirant_ir::{BlockId, Body, BodyMetadata, Builder, GlobalId, Op, Pool, Ty, Value};

/// The successors of each block.
type Graph = [Vec<usize>];

const INSTS_PER_BLOCK: usize = 2;

/// Builds a body in which each block has an `add` of the values of two blocks, and a terminator.
fn with_body(graph: &Graph, check: impl FnOnce(&Body, &Cfg, &Bump)) {
    let (arena, mut pool, metadata) = (Bump::new(), Pool::default(), BodyMetadata::default());
    let mut builder = Builder::new(&arena, &mut pool, 0);
    for (index, targets) in graph.iter().enumerate() {
        let block = builder.new_block();
        builder.start_block(block);
        let operands = [index / 2, targets.len() % graph.len()].map(|block| Value::inst(INSTS_PER_BLOCK * block));
        builder.inst(Op::Binary(spirant_ir::BinOp::Add), Ty::I32, &operands);
        let cases = targets.iter().flat_map(|&target| [builder.int(Ty::I32, 0), BlockId::new(target).into()]);
        let cases: Vec<_> = cases.collect();
        builder.inst(if targets.is_empty() { Op::Ret } else { Op::Switch }, Ty::VOID, &cases);
    }
    let body = builder.finish(GlobalId::new(0), &metadata);
    check(&body, &Cfg::new(&body, &arena), &arena);
}

fn for_each_random_graph(check: impl Fn(&Graph, &Body, &Cfg, &Bump)) {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..600 {
        let block_count = random.usize(2..14);
        let mut generate_targets = |block| {
            let target_count = [0, 1, 1, 2, 2, 2, 3][random.usize(usize::from(block == 0)..7)];
            (0..target_count).map(|_| random.usize(1..block_count)).collect()
        };
        let graph: Vec<Vec<usize>> = (0..block_count).map(&mut generate_targets).collect();
        with_body(&graph, |body, cfg, arena| check(&graph, body, cfg, arena));
    }
}

/// Marks the blocks reachable from `starts` on paths that avoid `removed`.
fn find_reachable(graph: &Graph, starts: &[usize], removed: Option<usize>) -> Vec<bool> {
    let (mut visited, mut stack) = (vec![false; graph.len()], starts.to_vec());
    while let Some(block) = stack.pop() {
        if Some(block) != removed && !std::mem::replace(&mut visited[block], true) {
            stack.extend(&graph[block]);
        }
    }
    visited
}

fn is_reachable(graph: &Graph, block: usize) -> bool {
    find_reachable(graph, &[0], None)[block]
}

fn dominates(graph: &Graph, dominator: usize, block: usize) -> bool {
    is_reachable(graph, block) && !find_reachable(graph, &[0], Some(dominator))[block]
}

fn post_dominates(graph: &Graph, post_dominator: usize, block: usize) -> bool {
    let reaches_exit = |removed| {
        find_reachable(graph, &[block], removed).iter().zip(graph).any(|(&reached, edges)| reached && edges.is_empty())
    };
    is_reachable(graph, block) && reaches_exit(None) && !reaches_exit(Some(post_dominator))
}

/// The element of a chain that every element is an ancestor of.
fn find_deepest(chain: impl Iterator<Item = usize>, is_ancestor: impl Fn(usize, usize) -> bool) -> Option<BlockId> {
    chain.reduce(|deepest, next| if is_ancestor(deepest, next) { next } else { deepest }).map(BlockId::new)
}

#[test]
fn cfg_lists_reachable_blocks_and_their_predecessors() {
    for_each_random_graph(|graph, body, cfg, _| {
        for block in body.block_ids() {
            assert_eq!(cfg.is_reachable(block), is_reachable(graph, block.index()), "{graph:?}");
            let sources = cfg.order.iter().copied().filter(|source| graph[source.index()].contains(&block.index()));
            assert_eq!(cfg.predecessors(block), sources.collect::<Vec<_>>(), "{graph:?}");
        }
        for (position, block) in cfg.order.iter().enumerate() {
            assert_eq!(cfg.position(*block), position);
            assert!(cfg.order[position + 1..].iter().all(|later| !dominates(graph, later.index(), block.index())));
        }
    });
}

#[test]
fn dominators_match_the_definition() {
    for_each_random_graph(|graph, body, cfg, arena| {
        let dominators = Dominators::new(body, cfg, arena);
        for block in body.block_ids() {
            let oracle = |other: usize| dominates(graph, other, block.index());
            for other in body.block_ids() {
                assert_eq!(dominators.block_dominates(other, block), oracle(other.index()), "{graph:?}");
            }
            let chain = (0..graph.len()).filter(|&other| other != block.index() && oracle(other));
            let expected = find_deepest(chain, |first, second| dominates(graph, first, second));
            assert_eq!(dominators.immediate_dominator(block), expected, "{graph:?}");
            assert_eq!(dominators.containing_block(INSTS_PER_BLOCK * block.index()), block);
        }
    });
}

#[test]
fn post_dominators_match_the_definition() {
    for_each_random_graph(|graph, body, cfg, arena| {
        let post_dominators = PostDominators::new(body, cfg, arena);
        for block in body.block_ids() {
            let oracle = |other: usize| post_dominates(graph, other, block.index());
            for other in body.block_ids() {
                assert_eq!(post_dominators.post_dominates(other, block), oracle(other.index()), "{graph:?}");
            }
            let chain = (0..graph.len()).filter(|&other| other != block.index() && oracle(other));
            let expected = find_deepest(chain, |first, second| post_dominates(graph, first, second));
            assert_eq!(post_dominators.immediate_post_dominator(block), expected, "{graph:?}");
        }
    });
}

#[test]
fn cycles_are_the_strongly_connected_components() {
    for_each_random_graph(|graph, body, cfg, arena| {
        let cycles = Cycles::new(body, cfg, arena);
        let has_path = |from: BlockId, to: BlockId| find_reachable(graph, &graph[from.index()], None)[to.index()];
        for block in body.block_ids() {
            let expected = cfg.order.iter().copied().find(|&root| has_path(root, block) && has_path(block, root));
            assert_eq!(cycles.root(block), expected, "{graph:?}");
        }
    });
}

fn is_in_natural_loop(graph: &Graph, header: usize, block: usize) -> bool {
    let reached = find_reachable(graph, &[block], Some(header));
    let mut latches = (0..graph.len()).filter(|&it| graph[it].contains(&header) && dominates(graph, header, it));
    is_reachable(graph, block) && latches.any(|latch| block == header || reached[latch])
}

#[test]
fn loops_are_the_natural_loops() {
    for_each_random_graph(|graph, body, cfg, arena| {
        let loops = Loops::new(body, cfg, &Dominators::new(body, cfg, arena), arena);
        let oracle = |header, block| is_in_natural_loop(graph, header, block);
        for block in body.block_ids() {
            for header in body.block_ids() {
                assert_eq!(loops.contains(header, block), oracle(header.index(), block.index()), "{graph:?}");
            }
            let headers = (0..graph.len()).filter(|&header| oracle(header, block.index()));
            assert_eq!(loops.innermost_loop(block), find_deepest(headers.clone(), oracle), "{graph:?}");
            let outer_headers = headers.filter(|&header| header != block.index());
            assert_eq!(loops.parent_loop(block), find_deepest(outer_headers, oracle), "{graph:?}");
        }
        let remove_back_edges = |(source, targets): (usize, &Vec<usize>)| {
            targets.iter().copied().filter(|&target| !dominates(graph, target, source)).collect()
        };
        let forward: Vec<Vec<usize>> = graph.iter().enumerate().map(remove_back_edges).collect();
        let is_on_cycle = |block: &BlockId| find_reachable(&forward, &forward[block.index()], None)[block.index()];
        assert_eq!(loops.is_reducible(), !cfg.order.iter().any(is_on_cycle), "{graph:?}");
    });
}

#[test]
fn uses_are_the_operands_in_reachable_blocks() {
    for_each_random_graph(|graph, body, cfg, arena| {
        let uses = Uses::new(body, cfg, arena);
        for definition in 0..body.insts.len() {
            let mut expected = Vec::new();
            for user in cfg.order.iter().flat_map(|&block| body.range(block)) {
                let operands = body.insts[user].args.iter().zip(0..).filter(|it| it.0.as_inst() == Some(definition));
                expected.extend(operands.map(|(_, operand)| Use { user: user as u32, operand }));
            }
            assert_eq!(uses.get(definition), expected, "{graph:?}");
        }
    });
}

/// A recursive implementation would overflow the stack, and a quadratic one would not finish.
#[test]
fn deeply_nested_loops_are_analyzed() {
    const DEPTH: usize = 100_000;
    let mut graph: Vec<_> = (0..=DEPTH).map(|block| vec![block + 1]).collect();
    graph.extend((1..=DEPTH).map(|latch| vec![DEPTH + 1 - latch, DEPTH + latch + 1]));
    graph.push(Vec::new());
    with_body(&graph, |body, cfg, arena| {
        let (outermost, innermost) = (BlockId::new(1), BlockId::new(DEPTH));
        let loops = Loops::new(body, cfg, &Dominators::new(body, cfg, arena), arena);
        assert!(loops.contains(outermost, innermost) && !loops.contains(innermost, outermost));
        assert_eq!(Cycles::new(body, cfg, arena).root(innermost), Some(outermost));
        assert!(PostDominators::new(body, cfg, arena).post_dominates(innermost, outermost));
    });
}

//! The structurizer on random and on deep graphs: the structural rules, the results, reconvergence and growth.

mod interpreter;
mod rules;

use bumpalo::Bump;
use spirant_ir::{ProgramFeatures, ReadOptions, Tables, verify};
use spirant_link::Program;
use spirant_passes::pipeline::{get_passes, run_passes};
use spirant_passes::{Environment, Legality, PassContext, ProgramContext, Target, Workarounds};
use spirant_read::Source;
use spirv_tests::control_flow::{Block, GROUP_SIZE, Graph, print_module};

/// SPIR-V's limit on the nesting of control flow.
const MAX_DEPTH: usize = 1023;
/// The bound on output instructions for each input instruction.
const MAX_GROWTH: usize = 4;

/// Structurizes `graph` and checks the result. Returns its nesting depth.
fn check_graph(graph: Graph) -> usize {
    let expected = graph.compute_results(0);
    let text = print_module(&[graph], GROUP_SIZE);
    let input = spirant_read::read(Source::from_bytes(text.as_bytes()), None).unwrap();
    let (module, arena, mut program) = (input.module(), Bump::new(), Program::new(64));
    verify::module(module).unwrap();
    program.add_unit(&*input, None, false).unwrap();
    spirant_link::resolve_symbols(&mut program, |_| false).unwrap();
    let (environment, legality) = (Environment::Vulkan, Legality::default());
    let target = Target { environment, pointer_bits: 64, legality, workarounds: Workarounds::new(environment) };
    let shared = ProgramContext::new(&program, target, ProgramFeatures::empty());

    let (function, _) = module.all_globals().find(|&(id, _)| module.display_name(id) == "graph0").unwrap();
    let mut pool = module.pool.overlay(Tables::default());
    let original = input.create_reader().read_body(function, ReadOptions::default(), &mut pool, &arena).unwrap();
    let cfg = verify::body(module, &pool, &original, &arena).unwrap();
    let context = PassContext::new(&shared, program.units()[0].symbol(function));
    let pass = *get_passes(environment).iter().find(|pass| pass.name == "structurize").unwrap();
    let (body, cfg) = run_passes(&[pass], (original, cfg), &mut pool, &arena, &context, None).unwrap();

    verify::rewritten_body(module, &pool, &body, &arena).unwrap();
    let depth = rules::check_structure(&body, &cfg);
    assert!(depth <= MAX_DEPTH, "the nesting depth is {depth}");
    assert!(body.insts.len() <= MAX_GROWTH * original.insts.len(), "{} instructions", body.insts.len());
    assert_eq!(interpreter::run_work_group(&body, &pool, GROUP_SIZE), expected);
    depth
}

/// Checks the graph whose block `index` branches to `get_targets(index)`, for `index` from 1 to `count`, and where the
/// block after those returns.
fn check_shape(count: usize, get_targets: impl Fn(usize) -> Vec<usize>) -> usize {
    let targets = [vec![1]].into_iter().chain((1..=count).map(get_targets)).chain([Vec::new()]);
    check_graph(Graph::new(targets.map(|targets| Block { targets, ..Block::default() }).collect(), 0))
}

#[test]
fn random_graphs_keep_their_results_and_reconverge() {
    let count = std::env::var("SPIRANT_GRAPH_COUNT").map_or(300, |count| count.parse().unwrap());
    for seed in 0..count {
        let result = std::panic::catch_unwind(|| check_graph(Graph::generate(seed)));
        assert!(result.is_ok(), "seed {seed}:\n{}", Graph::generate(seed).print_function("graph0"));
    }
}

/// Repeating a target makes it likely, so that work-items reach the innermost blocks.
fn prefer_target(likely: usize, unlikely: usize) -> Vec<usize> {
    [vec![likely; 15], vec![unlikely]].concat()
}

#[test]
fn chains_do_not_nest() {
    let early_exits = check_shape(1200, |index| vec![index + 1, 1201]);
    let else_ifs = check_shape(2400, |index| if index % 2 == 1 { vec![index + 2, index + 1] } else { vec![2401] });
    let switches = check_shape(1200, |index| prefer_target(index + 1, 1201));
    assert!([early_exits, else_ifs, switches].iter().all(|&depth| depth < 70));
}

#[test]
fn deep_selections_are_flattened() {
    check_shape(2400, |index| if index <= 1200 { vec![index + 1, 2401 - index] } else { vec![index + 1] });
    check_shape(400, |index| if index <= 200 { prefer_target(index + 1, 401 - index) } else { vec![index + 1] });
}

#[test]
fn deep_loops_with_multilevel_exits_are_flattened() {
    check_shape(2400, |index| match index {
        1200 => (1201..=2401).collect(),
        ..1200 => vec![index + 1],
        _ => vec![index + 1, 2401 - index],
    });
}

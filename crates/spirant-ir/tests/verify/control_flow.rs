//! Dominance against its definition, and graphs on which a quadratic or recursive verifier would not finish.

use crate::{CONDITION, assert_rejected, build_return, create_module, run_on_small_stack, verify_body};
use spirant_ir::{BlockId, Builder, Op, Result, Ty, Value};

/// Verifies a graph in which each block defines a value. `uses` gives the block whose value a block uses.
fn check_graph(successors: &[Vec<usize>], uses: impl Fn(usize) -> Option<usize>) -> Result<()> {
    verify_body(&create_module(), |builder| {
        for (block, targets) in successors.iter().enumerate() {
            if block > 0 {
                let block = builder.new_block();
                builder.start_block(block);
            }
            builder.inst(Op::Freeze, Ty::I1, &[CONDITION]);
            builder.inst(Op::Freeze, Ty::I1, &[uses(block).map_or(CONDITION, |source| Value::inst(1 + 3 * source))]);
            build_branch(builder, targets);
        }
    })
}

fn build_branch(builder: &mut Builder, targets: &[usize]) {
    if targets.is_empty() {
        return build_return(builder);
    }
    let cases = targets.iter().zip(0..).flat_map(|(&to, case)| [builder.int(Ty::I32, case), BlockId::new(to).into()]);
    let args: Vec<_> = cases.collect();
    builder.inst(Op::Switch, Ty::VOID, &args);
}

fn find_reachable_without(successors: &[Vec<usize>], removed: usize) -> Vec<bool> {
    let (mut visited, mut stack) = (vec![false; successors.len()], vec![0]);
    while let Some(block) = stack.pop() {
        if block != removed && !std::mem::replace(&mut visited[block], true) {
            stack.extend(&successors[block]);
        }
    }
    visited
}

#[test]
fn a_use_is_accepted_exactly_if_no_path_avoids_the_definition() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let count = random.usize(2..14);
        let mut targets = |_| (0..random.usize(1..=3)).map(|_| random.usize(1..count)).collect();
        let successors: Vec<Vec<_>> = (0..count).map(&mut targets).collect();
        for source in 0..count {
            for (user, avoids) in find_reachable_without(&successors, source).into_iter().enumerate() {
                let result = check_graph(&successors, |block| (block == user).then_some(source));
                assert_eq!(result.is_err(), avoids, "{source} used in {user} of {successors:?}: {result:?}");
            }
        }
    }
}

#[test]
fn long_chains_with_early_exits_and_back_edges_are_verified() {
    const BLOCKS: usize = 100_000;
    run_on_small_stack(|| {
        let shapes: [fn(usize) -> usize; 4] =
            [|block| block + 1, |_| BLOCKS, |_| 1, |block| (BLOCKS - block).min(block).max(1)];
        for get_second_target in shapes {
            let mut successors: Vec<_> = (0..BLOCKS).map(|block| vec![block + 1, get_second_target(block)]).collect();
            successors.push(Vec::new());
            check_graph(&successors, |block| (block < BLOCKS).then_some(block / 2)).unwrap();
            assert_rejected(check_graph(&successors, |block| (block == 7).then_some(8)), "not defined on every path");
        }
    });
}

#[test]
fn large_switch_and_phi_verify_in_linear_time() {
    const CASES: usize = 100_000;
    let verify_phi = |entry_count| {
        verify_body(&create_module(), |builder| {
            build_branch(builder, &(1..=CASES).collect::<Vec<_>>());
            for _ in 0..CASES {
                let block = builder.new_block();
                builder.start_block(block);
                builder.br(BlockId::new(CASES + 1));
            }
            let block = builder.new_block();
            builder.start_block(block);
            let args: Vec<_> = (1..=entry_count).flat_map(|from| [CONDITION, BlockId::new(from).into()]).collect();
            builder.inst(Op::Phi, Ty::I1, &args);
            build_return(builder);
        })
    };
    verify_phi(CASES).unwrap();
    assert_rejected(verify_phi(CASES - 1), "100000 predecessors, found 99999");
}

#[test]
fn blocks_have_one_terminator_with_targets_that_exist() {
    let module = create_module();
    assert_rejected(verify_body(&module, |_| {}), "block 1: expected a terminator, found no instructions");
    assert_rejected(verify_body(&module, |builder| _ = builder.not(CONDITION)), "expected a terminator, such as");
    assert_rejected(verify_body(&module, |builder| builder.br(BlockId::new(1))), "does not exist");
    assert_rejected(
        verify_body(&module, |builder| (0..2).for_each(|_| build_return(builder))),
        "must be the last instruction",
    );
}

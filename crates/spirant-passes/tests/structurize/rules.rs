//! A checker of SPIR-V's rules for structured control flow. It is stricter in one respect: no case falls through.

use spirant_ir::{BlockId, Body, Cfg, Op};

/// A selection, a case of a switch, or a loop.
#[derive(Clone, Copy)]
struct Construct {
    parent: Option<usize>,
    header: BlockId,
    merge: BlockId,
    continue_target: Option<BlockId>,
    is_switch: bool,
    depth: usize,
}

/// Whether a branch from inside `construct` to the merge block or continue target `target` is allowed.
fn is_valid_exit(constructs: &[Construct], construct: Option<usize>, target: BlockId) -> bool {
    let enclosing = || std::iter::successors(construct, |&index| constructs[index].parent).map(|it| constructs[it]);
    let breakable = enclosing().find(|it| it.is_switch || it.continue_target.is_some());
    let innermost_loop = enclosing().find(|it| it.continue_target.is_some());
    [enclosing().next(), breakable, innermost_loop].iter().flatten().any(|it| it.merge == target)
        || innermost_loop.is_some_and(|it| it.continue_target == Some(target))
}

/// Panics unless `body` is structured. Returns its nesting depth.
pub fn check_structure(body: &Body, cfg: &Cfg) -> usize {
    let merge_count = body.block_ids().filter_map(|block| body.merge_instruction(block)).count();
    assert_eq!(body.insts.iter().filter(|inst| inst.op.is_merge()).count(), merge_count, "a merge is misplaced");
    let mut constructs: Vec<Construct> = Vec::new();
    // For each visited block, the innermost construct that contains it, other than its own.
    let mut parents = vec![None; body.blocks.len()];
    let mut is_declared = vec![false; body.blocks.len()];
    parents[0] = Some(None);
    for &block in cfg.order {
        let (terminator, merge) = (body.terminator(block), body.merge_instruction(block));
        let mut construct: Option<usize> = parents[block.index()].expect("a predecessor was visited");
        let enclosing = construct.map(|index| constructs[index]);
        if let Some(Construct { header, merge: exit, .. }) = enclosing.filter(|it| it.continue_target == Some(block)) {
            assert!(merge.is_none() && terminator.successors().any(|it| it == header), "{block:?} has no back edge");
            assert!(terminator.successors().all(|it| it == header || it == exit), "{block:?} has an invalid exit");
            continue;
        }
        if let Some(merge) = merge {
            let (declared, is_switch): (Vec<_>, _) = (merge.successors().collect(), terminator.op == Op::Switch);
            assert!(terminator.op == Op::CondBr || is_switch == (merge.op == Op::SelectionMerge));
            for (&target, parent) in declared.iter().zip([construct, Some(constructs.len())]) {
                assert!(cfg.is_reachable(target), "{target:?} is unreachable");
                assert!(parents[target.index()].replace(parent).is_none(), "{block:?} does not own {target:?}");
                is_declared[target.index()] = true;
            }
            let (continue_target, depth) = (declared.get(1).copied(), enclosing.map_or(0, |it| it.depth) + 1);
            let parent = construct.replace(constructs.len());
            constructs.push(Construct { parent, header: block, merge: declared[0], continue_target, is_switch, depth });
        }
        let mut targets: Vec<_> = terminator.successors().collect();
        targets.sort();
        targets.dedup();
        let inner_count = targets.iter().filter(|target| !is_declared[target.index()]).count();
        let is_selection = merge.is_some_and(|merge| merge.op == Op::SelectionMerge);
        assert!(is_selection || inner_count < 2 && terminator.op != Op::Switch, "{block:?} needs a selection");
        for target in targets {
            assert!(cfg.position(target) > cfg.position(block), "{block:?} is no continue target");
            if is_declared[target.index()] {
                assert!(is_valid_exit(&constructs, construct, target), "invalid exit from {block:?} to {target:?}");
                assert!(terminator.op != Op::Switch || construct.is_some_and(|it| constructs[it].merge == target));
                continue;
            }
            if terminator.op == Op::Switch {
                constructs.push(constructs[construct.replace(constructs.len()).expect("a switch is a construct")]);
            }
            let previous = parents[target.index()].replace(construct);
            assert!(previous.is_none_or(|it| it == construct), "{block:?} enters a construct at {target:?}");
        }
    }
    constructs.iter().map(|construct| construct.depth).max().unwrap_or(0)
}

//! Removes pure instructions without uses. Splitting a value computes all its parts, even if few are used.

use crate::PassContext;
use crate::rewrite::{LiveInstructions, rewrite_body};
use bumpalo::Bump;
use spirant_ir::{Body, Cfg, Op, Pool, Result};

/// The `dead-code` pass.
pub(crate) fn eliminate_dead_code<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    _: &PassContext,
) -> Result<Option<Body<'a>>> {
    let live = compute_liveness(body, arena);
    live.contains(&false).then(|| rewrite_body(body, cfg, pool, arena, &mut LiveInstructions(live))).transpose()
}

fn compute_liveness<'a>(body: &Body, arena: &'a Bump) -> &'a [bool] {
    let live = arena.alloc_slice_fill_iter(body.insts.iter().map(|inst| !is_pure(inst.op)));
    // Debug info must not change the code, so a debug record is not a use.
    let roots = (0..live.len()).filter(|&index| live[index] && !matches!(body.insts[index].op, Op::Debug(_)));
    let mut pending = Vec::from_iter(roots);
    while let Some(user) = pending.pop() {
        let used = body.insts[user].args.iter().filter_map(|arg| arg.as_inst());
        pending.extend(used.filter(|&index| !std::mem::replace(&mut live[index], true)));
    }
    live
}

/// Whether `op` neither accesses memory nor has a side effect. False for most intrinsics.
pub(crate) fn is_pure(op: Op) -> bool {
    use Op::*;
    matches!(op, Binary(_) | FNeg | Cast(_) | ICmp(_) | FCmp(_) | Select | Copy | Phi | Gep { .. })
        || matches!(op, ExtractElement | InsertElement | ShuffleVector | ExtractValue | InsertValue)
        || matches!(op, SymbolAddress(_) | SymbolValue(_) | LoadBuiltin(_))
        || op == Op::intrinsic(spirant_ir::Intrinsic::UMulHigh)
}

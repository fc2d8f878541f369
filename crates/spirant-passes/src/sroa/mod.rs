//! Scalar replacement of aggregates, and promotion to SSA form.
//!
//! An `alloca` qualifies if it is only loaded, stored, copied and filled at constant offsets, with any mix of types.
//! It is cut into *slices* at the boundaries of those accesses, each slice becomes an `alloca` of its own, and those
//! become SSA values. A promoted pointer may make another `alloca` qualify, so the pass runs in rounds.
//!
//! Debug records are no uses and count toward no limit, so they do not change the code. A `#dbg_declare`
//! becomes one for each slice, and then a `#dbg_value` wherever that slice changes.

mod accesses;
mod convert;
mod promote;
mod slices;
mod split;

use crate::PassContext;
use crate::legalize::eliminate_dead_code;
use bumpalo::Bump;
use spirant_ir::{Body, Cfg, Op, Pool, Result};

/// Bounds the levels of pointers to private memory that are resolved, which keeps the pass linear.
const MAX_ROUNDS: usize = 8;

/// The pass `sroa`.
pub(crate) fn replace_aggregates<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let mut result = None;
    for _ in 0..MAX_ROUNDS {
        let (body, cfg) = result.map_or((*body, *cfg), |body| (body, Cfg::new(&body, arena)));
        if !body.insts.iter().any(|inst| matches!(inst.op, Op::Alloca { .. })) {
            break;
        }
        let Some((split, variables)) = split::split_allocas(&body, &cfg, pool, arena)? else { break };
        // No step changes a reachable edge, so `cfg` remains valid.
        let (promoted, has_promoted_pointer) = promote::promote_variables(&split, &cfg, &variables, pool, arena)?;
        result = eliminate_dead_code(&promoted, &cfg, pool, arena, context)?.or(Some(promoted));
        if !has_promoted_pointer {
            break;
        }
    }
    Ok(result)
}

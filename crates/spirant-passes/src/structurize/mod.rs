//! Gives any control-flow graph the structure that SPIR-V requires of shaders.
//!
//! | step | file | result |
//! |---|---|---|
//! | 1 | `cycles.rs` | every cycle is a natural loop of bounded depth |
//! | 2 | `tree.rs` | the nesting and the order of the blocks, derived from the dominator tree |
//! | 3 | `branches.rs` | merge instructions, merge blocks and guards, with hints from `unrolling.rs` |
//! | 4 | `phis.rs`, `variables.rs` | valid SSA form for the new edges |
//!
//! The pass guarantees the following:
//!
//! - Each block appears once, and each work-item executes the same sequence of original blocks. Output and time are
//!   linear in the input, and the nesting depth is below SPIR-V's limit.
//! - Work-items reconverge before a block with several predecessors, and before a convergent operation after a loop.
//! - `if`, `else`, `switch`, loops, `break` and `continue` become the corresponding constructs. Any other edge stores
//!   the position of its target in a *label* variable, which *guards* compare on the way to that target.
//! - Every merge block and continue target is reachable.

mod analysis;
mod branches;
mod cycles;
mod phis;
mod tree;
mod unrolling;
mod variables;

pub(crate) use variables::restore_dominance;

use crate::PassContext;
use analysis::Analysis;
use bumpalo::Bump;
use spirant_ir::{Body, Cfg, Pool, Result};
use tree::Tree;

/// Makes every cycle of `body` a natural loop.
pub(crate) fn remove_irreducible_cycles<'a>(body: Body<'a>, pool: &mut Pool, arena: &'a Bump) -> Result<Body<'a>> {
    let (analysis, has_new_loops) =
        cycles::normalize_cycles(Analysis::new(body, Cfg::new(&body, arena), arena), pool, arena)?;
    if has_new_loops { restore_dominance(&analysis.body, pool, arena) } else { Ok(analysis.body) }
}

/// The pass `structurize`.
pub(crate) fn structurize_control_flow<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    _: &PassContext,
) -> Result<Option<Body<'a>>> {
    if cfg.order.len() == 1 {
        return Ok(None);
    }
    let (analysis, has_new_loops) = cycles::normalize_cycles(Analysis::new(*body, *cfg, arena), pool, arena)?;
    let tree = Tree::new(&analysis, arena);
    pool.check_budget(arena)?;
    let (body, has_guards) = branches::build_structured_body(&analysis, &tree, pool, arena)?;
    Ok(Some(if has_new_loops || has_guards { restore_dominance(&body, pool, arena)? } else { body }))
}

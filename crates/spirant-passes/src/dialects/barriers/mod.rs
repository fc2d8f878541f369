//! Work-group barriers in divergent control flow, which neither OpenCL nor Vulkan allows.
//!
//! IR for other targets has them for three reasons: CUDA lets a thread return before a barrier; a trap or a panic ends
//! one work-item; and rustc copies a barrier into the arms of a branch, because it does not know that the call is
//! convergent. In each case the meaning is that of NVIDIA's GPUs: a barrier waits until every work-item of the group
//! has reached any barrier or has ended.
//!
//! `barrier-calls` finds the kernels that may have such a barrier, and inlines their calls. `barriers` then merges the
//! barriers of those kernels into one. Other kernels do not change.

mod divergence;
mod merge;

pub(crate) use merge::merge_barriers;

use super::globals::add_local_word;
use crate::foreign_names::is_cuda_module;
use crate::{PassContext, sroa, traps};
use bumpalo::Bump;
use spirant_grammar::spirv::{self, Scope};
use spirant_ir::{Body, Cfg, Inst, Module, Op, Pool, ProgramFeatures, Result, SpirvOp, bail};

/// The starts of the names of the work-group barriers.
const BARRIER_PREFIXES: [&str; 7] = [
    "llvm.nvvm.barrier",
    "llvm.nvvm.bar.sync",
    "__spirant_barrier",
    "_Z7barrier",
    "_Z18work_group_barrier",
    "_Z22__spirv_ControlBarrier",
    "__spirv_ControlBarrier",
];

/// The names of the `i32` variables in local memory that merged barriers use: the last round in which a work-item was
/// running, and the sum of a work-group reduction.
const STATE_VARIABLES: [&[u8]; 2] = [b"spirant.barrier.round", b"spirant.barrier.sum"];

pub(super) fn is_barrier_name(name: &[u8]) -> bool {
    BARRIER_PREFIXES.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
}

/// Adds [`STATE_VARIABLES`] to a module that may have a barrier. They reach the output only if a kernel uses them.
pub(super) fn add_state_variables(module: &mut Module) -> Result<()> {
    // Inline PTX needs no declaration.
    let has_barrier = is_cuda_module(module) || module.all_globals().any(|(id, _)| is_barrier_name(module.name(id)));
    STATE_VARIABLES.iter().filter(|_| has_barrier).try_for_each(|name| add_local_word(module, name))
}

/// Whether `inst` is the instruction `op` with work-group execution scope.
fn is_work_group_instruction(inst: &Inst, op: spirv::Op, pool: &Pool) -> bool {
    inst.op == Op::Spirv(SpirvOp::Core(op as u16)) && pool.as_bits(inst.args[0]) == Some(Scope::Workgroup as u64)
}

/// The pass `barrier-calls`. `inlined` is the result of the pass `inline` on `body`. Returns a body, in which no call
/// reaches a barrier, only if the barriers must be merged.
pub(crate) fn select_divergent_body<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
    inlined: Option<Body<'a>>,
) -> Result<Option<Body<'a>>> {
    let update =
        |function: (Body<'a>, Cfg<'a>), body: Option<Body<'a>>| body.map_or(function, |it| (it, Cfg::new(&it, arena)));
    let inlined = update((*body, *cfg), inlined);
    // The analysis needs traps as branches and variables as values. It works on a copy.
    let lowered = update(inlined, traps::lower_traps(&inlined.0, &inlined.1, pool, arena, context)?);
    let (analyzed, analyzed_cfg) =
        update(lowered, sroa::replace_aggregates(&lowered.0, &lowered.1, pool, arena, context)?);

    let get_barrier_callee = |inst: &Inst| {
        let callee = context.get_direct_callee(&analyzed, pool, inst);
        callee.filter(|&callee| context.can_reach(callee, &context.builtin_users.barriers))
    };
    let is_barrier = |inst: &Inst| {
        is_work_group_instruction(inst, spirv::Op::ControlBarrier, pool) || get_barrier_callee(inst).is_some()
    };
    let is_divergent = divergence::has_divergent_instruction(&analyzed, is_barrier, pool, arena, context);
    let insts = analyzed_cfg.order.iter().flat_map(|&block| analyzed.block(block));
    for callee in insts.filter_map(get_barrier_callee) {
        if is_divergent || context.summaries.can_trap(callee) || !context.dialect().is_cuda {
            bail!(
                Unsupported,
                "a barrier that some work-items may not reach must be inlined into its kernel, \
                which a function pointer, recursion or the size of the code prevents"
            );
        }
    }
    // A pointer that is live across a barrier passes through memory.
    context.features.require(if is_divergent {
        ProgramFeatures::GENERIC_POINTERS
    } else {
        ProgramFeatures::empty()
    })?;
    Ok(is_divergent.then_some(inlined.0))
}

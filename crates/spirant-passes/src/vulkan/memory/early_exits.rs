//! Keeps a work-item of OpenCL C that returns before a barrier from ending its work-group on lavapipe.
//!
//! OpenCL C forbids such a return, but programs have it because GPUs stop counting the work-item at later barriers.
//! lavapipe instead ends the group when its first subgroup returns. So a finished work-item executes barriers until a
//! counter of the running ones is 0. That costs nothing on a GPU. Where the return is legal, the pass `barriers` gives
//! it its meaning on every device.

use super::access::{RELAXED, Region, Variable};
use super::build_narrow_subgroup_size;
use crate::PassContext;
use crate::builtins::build_local_barrier;
use crate::builtins::control_flow::{build_if, build_while};
use crate::rewrite::{Operand, Parts, Rewriter, rewrite_body};
use crate::vulkan::{Array, LocalSize, VulkanSymbol};
use bumpalo::Bump;
use spirant_grammar::spirv::{self, BuiltIn};
use spirant_ir::analysis::Uses;
use spirant_ir::{Align, BlockId, Body, Builder, Cfg, Inst, IntPredicate, Op, Pool, ProgramFeatures, Result, RmwOp};
use spirant_ir::{SpirvOp, Ty, Value};

const COUNTER_BYTES: u32 = 4;

/// The pass `early-exits`.
pub(crate) fn delay_early_exits<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let is_enabled = context.target.workarounds.delay_early_exits && context.get_abi(context.symbol).is_entry_point;
    if !is_enabled || !context.dialect().is_spir || !has_early_exit(body, cfg, pool, arena, context) {
        return Ok(None);
    }
    let size = LocalSize { static_bytes: COUNTER_BYTES, slots: 0 };
    // The arrays of the `memory` pass are numbered from 1.
    let array = Array::Local { function: context.symbol, index: 0, size, is_zeroed: false };
    let symbol = context.intern_vulkan_symbol(VulkanSymbol::Array { array, element: Ty::I32 });
    let counter = Region::from_words(Variable::Symbol(symbol), Ty::I32, true);
    rewrite_body(body, cfg, pool, arena, &mut ExitBarrier { counter, exit: None }).map(Some)
}

/// Whether a branch that may differ between subgroups leads either to a barrier or to none.
fn has_early_exit(body: &Body, cfg: &Cfg, pool: &Pool, arena: &Bump, context: &PassContext) -> bool {
    let is_barrier = |inst: &Inst| match context.get_direct_callee(body, pool, inst) {
        Some(callee) => {
            context.features.contains(ProgramFeatures::SYNCHRONIZATION) && !context.is_in_math_library(callee)
        }
        None => inst.op == Op::Spirv(SpirvOp::Core(spirv::Op::ControlBarrier as u16)),
    };
    let mut pending: Vec<_> = cfg.order.iter().copied().filter(|&it| body.block(it).iter().any(is_barrier)).collect();
    if pending.is_empty() {
        return false;
    }
    let reaches_barrier = arena.alloc_slice_fill_copy(body.blocks.len(), false);
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut reaches_barrier[block.index()], true) {
            pending.extend(cfg.predecessors(block));
        }
    }
    let is_divergent = find_divergent_values(body, cfg, arena);
    cfg.order.iter().any(|&block| {
        let has_successor = |value| body.terminator(block).successors().any(|it| reaches_barrier[it.index()] == value);
        is_divergent[body.range(block).end - 1] && has_successor(true) && has_successor(false)
    })
}

/// Returns, by instruction, whether its operands or its result may differ between subgroups.
fn find_divergent_values<'a>(body: &Body, cfg: &Cfg, arena: &'a Bump) -> &'a [bool] {
    use BuiltIn::{GlobalInvocationId, LocalInvocationId, LocalInvocationIndex, SubgroupId};
    const IDS: [BuiltIn; 4] = [GlobalInvocationId, LocalInvocationId, LocalInvocationIndex, SubgroupId];
    let is_source = |block: BlockId, inst: &Inst| match inst.op {
        Op::LoadBuiltin(variable) => IDS.iter().any(|&id| id as u16 == variable),
        // Its value may depend on a divergent branch, unless it counts the iterations of a loop.
        Op::Phi => cfg.predecessors(block).iter().all(|&source| cfg.position(source) < cfg.position(block)),
        Op::Load { .. } => {
            let array = body.definition(inst.args[0]).and_then(|element| body.definition(*element.args.first()?));
            array.is_some_and(|array| matches!(array.op, Op::Alloca { .. }))
        }
        op => matches!(op, Op::Call { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Spirv(_)),
    };
    let find_sources = |&block: &BlockId| body.range(block).filter(move |&it| is_source(block, &body.insts[it]));
    let mut pending: Vec<_> = cfg.order.iter().flat_map(find_sources).collect();
    let (uses, is_divergent) = (Uses::new(body, cfg, arena), arena.alloc_slice_fill_copy(body.insts.len(), false));
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_divergent[index], true) {
            pending.extend(uses.get(index).iter().map(|it| it.user as usize));
        }
    }
    is_divergent
}

struct ExitBarrier {
    counter: Region,
    /// The block that replaces every `ret`.
    exit: Option<BlockId>,
}

impl ExitBarrier {
    /// Appends `body`, which receives the counter's address, for the drivers that do not fold it away.
    fn build_guarded(&self, b: &mut Builder, body: impl FnOnce(&mut Builder, Value)) {
        let (size, zero) = (build_narrow_subgroup_size(b), b.zero(Ty::I32));
        let is_narrow = b.icmp(IntPredicate::Ne, size, zero);
        build_if(b, is_narrow, |b| {
            let counter = self.counter.build_element_pointer(b, zero);
            body(b, counter);
        });
    }
}

fn build_update(b: &mut Builder, counter: Value, op: RmwOp, operand: i64) -> Value {
    let (align, operand) = (Align::natural(COUNTER_BYTES.into()), b.int(Ty::I32, operand));
    b.inst(Op::AtomicRmw { op, align, atomic: RELAXED }, Ty::I32, &[counter, operand])
}

impl<'a> Rewriter<'a> for ExitBarrier {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, _: &Body, _: &mut Pool) -> Result<bool> {
        Ok(inst.op == Op::Ret)
    }

    fn build_entry_code(&mut self, b: &mut Builder<'a, '_, '_>) -> Result<()> {
        self.build_guarded(b, |b, counter| {
            build_update(b, counter, RmwOp::Xchg, 0);
            build_local_barrier(b);
            build_update(b, counter, RmwOp::Add, 1);
        });
        Ok(())
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        _: &Inst,
        _: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let is_first = self.exit.is_none();
        let exit = *self.exit.get_or_insert_with(|| b.new_block());
        b.br(exit);
        if is_first {
            b.start_block(exit);
            self.build_guarded(b, |b, counter| {
                let running_count = build_update(b, counter, RmwOp::Sub, 1);
                let is_running = |b: &mut Builder, [count]: [Value; 1]| b.icmp_imm(IntPredicate::Ne, count, 0);
                build_while(b, [running_count], is_running, |b, _| {
                    build_local_barrier(b);
                    [build_update(b, counter, RmwOp::Or, 0)]
                });
            });
            b.inst(Op::Ret, Ty::VOID, &[]);
        }
        Ok(&[])
    }
}

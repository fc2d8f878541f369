//! Merges the barriers of a kernel into one, which every work-item executes the same number of times.
//!
//! ```text
//! last_round = 0; barrier; label = start
//! for round in 1.. {
//!     switch label { run until the next barrier and set label to follow it, or return and set label = finished }
//!     if label != finished { last_round = round }
//!     barrier
//!     if last_round < round { return }
//! }
//! ```
//!
//! A work-item may store the next round before another has loaded this one. The test then has the same result.

use super::{STATE_VARIABLES, is_work_group_instruction};
use crate::builtins::{build_local_barrier, build_work_group_barrier};
use crate::dialects::allocas::hoist_allocas;
use crate::dialects::globals::find_last_global;
use crate::escape::is_lifetime_marker;
use crate::structurize::{remove_irreducible_cycles, restore_dominance};
use crate::{Environment, PassContext};
use bumpalo::Bump;
use spirant_grammar::spirv::{self, GroupOperation, MemorySemantics, Scope};
use spirant_ir::edit::Editor;
use spirant_ir::{Align, Atomic, BlockId, Body, Builder, Cfg, Flags, IntPredicate, Op, Ordering, Pool, Result, RmwOp};
use spirant_ir::{SpirvOp, SymbolIndex, SyncScope, Ty, Value, error};

const RELAXED: Atomic = Atomic { ordering: Ordering::Monotonic, scope: SyncScope::WorkGroup };
const MEMORIES: MemorySemantics = MemorySemantics::WORKGROUP_MEMORY.union(MemorySemantics::CROSS_WORKGROUP_MEMORY);
/// The label of a work-item that has returned. The others are indices of blocks to resume at.
const FINISHED: i64 = -1;

/// The pass `barriers`.
pub(crate) fn merge_barriers<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let [last_round, sum] = STATE_VARIABLES.map(|name| find_state_variable(context, name));
    let last_round = last_round?;
    let body = &expand_reductions(body, cfg, sum?, pool, arena);
    let indices = || cfg.order.iter().flat_map(|&block| body.range(block));
    let is_barrier = |&index: &usize| is_work_group_instruction(&body.insts[index], spirv::Op::ControlBarrier, pool);
    let barriers: Vec<_> = indices().filter(is_barrier).map(Value::inst).collect();
    let mut editor = Editor::new(body, pool, arena);
    let start = hoist_allocas(&mut editor, body, cfg);
    let (origin, mut resume_blocks) = (editor.inst(start).origin, vec![editor.split_block(start)]);
    let [header, suspend, latch, exit] = [(); 4].map(|()| editor.create_block());
    // Intel's CPU runtime copies the barrier into each branch whose next label it can predict.
    let flags = if context.target.environment == Environment::OpenCl { Flags::VOLATILE } else { Flags::empty() };
    let (label, align) = editor.append_to_block(BlockId::ENTRY, origin, |b| b.alloca(Ty::I32));
    let build_jump = |b: &mut Builder, next_label: i64, target: BlockId| {
        let next_label = b.int(Ty::I32, next_label);
        b.store(next_label, label, align, flags);
        b.br(target);
    };
    // Splitting from the end moves each instruction once.
    for &barrier in barriers.iter().rev() {
        editor.insert_before(barrier, |b| {
            build_fence(b, barrier);
            build_jump(b, resume_blocks.len() as i64, suspend);
        });
        resume_blocks.push(editor.split_block(barrier));
        editor.insert_before(barrier, |b| build_fence(b, barrier));
        editor.remove_instruction(barrier);
        editor.check_budget()?;
    }
    for (inst, op) in indices().map(|index| (Value::inst(index), body.insts[index].op)) {
        if op == Op::Ret {
            editor.insert_before(inst, |b| build_jump(b, FINISHED, latch));
        }
        // The loop adds paths on which a lifetime would seem to start twice or never.
        if op == Op::Ret || is_lifetime_marker(op) {
            editor.remove_instruction(inst);
        }
    }

    let last_round = editor.append_to_block(BlockId::ENTRY, origin, |b| {
        let (address, zero) = (b.inst(Op::SymbolAddress(last_round), Ty::ptr(3), &[]), b.zero(Ty::I32));
        build_store(b, zero, address);
        build_local_barrier(b);
        build_jump(b, 0, header);
        address
    });
    let round = editor.append_to_block(header, origin, |b| {
        let (round, label) = (b.inst(Op::Phi, Ty::I32, &[]), b.load(Ty::I32, label, align, flags));
        let cases = resume_blocks.iter().zip(0..).flat_map(|(&block, index)| [b.int(Ty::I32, index), block.into()]);
        let operands: Vec<_> = [label, latch.into()].into_iter().chain(cases).collect();
        b.inst(Op::Switch, Ty::VOID, &operands);
        round
    });
    editor.append_to_block(suspend, origin, |b| {
        build_store(b, round, last_round);
        b.br(latch);
    });
    editor.append_to_block(latch, origin, |b| {
        build_work_group_barrier(b, MEMORIES);
        let (last, one) = (build_load(b, last_round), b.int(Ty::I32, 1));
        // The difference is right even after the count wraps.
        let (difference, next_round) = (b.sub(last, round), b.add(round, one));
        let is_running = b.icmp_imm(IntPredicate::Sge, difference, 0);
        b.cond_br(is_running, header, exit);
        b.set_args(round, &[one, BlockId::ENTRY.into(), next_round, latch.into()]);
    });
    editor.append_to_block(exit, origin, |b| b.inst(Op::Ret, Ty::VOID, &[]));
    let merged = editor.finish();
    // A loop that does not reach a barrier in each iteration now has several entries, on which PoCL crashes.
    remove_irreducible_cycles(restore_dominance(&merged, pool, arena)?, pool, arena).map(Some)
}

/// Returns the variable `name` of the kernel's unit, or else of the first unit that has one.
fn find_state_variable(context: &PassContext, name: &[u8]) -> Result<SymbolIndex> {
    let mut units = std::iter::once(context.unit).chain(context.units());
    let symbol = units.find_map(|unit| Some(unit.symbol(find_last_global(unit.module, name)?)));
    symbol.map(|it| SymbolIndex(it.0)).ok_or_else(|| error!(Link, "variable @{} is undefined", name.escape_ascii()))
}

/// Replaces each work-group sum, which `__syncthreads_count` needs, with barriers and atomics on the variable `sum`.
fn expand_reductions<'a>(body: &Body<'a>, cfg: &Cfg, sum: SymbolIndex, pool: &mut Pool, arena: &'a Bump) -> Body<'a> {
    let is_sum = |&index: &usize| {
        let inst = &body.insts[index];
        is_work_group_instruction(inst, spirv::Op::GroupIAdd, pool)
            && (inst.ty, inst.args[1]) == (Ty::I32, Value::literal(GroupOperation::Reduce as u32))
    };
    let reductions: Vec<_> = cfg.order.iter().flat_map(|&block| body.range(block)).filter(is_sum).collect();
    let mut editor = Editor::new(body, pool, arena);
    for index in reductions {
        let total = editor.insert_before(Value::inst(index), |b| {
            let (sum, zero) = (b.inst(Op::SymbolAddress(sum), Ty::ptr(3), &[]), b.zero(Ty::I32));
            build_store(b, zero, sum);
            build_local_barrier(b);
            let op = Op::AtomicRmw { op: RmwOp::Add, align: Align::natural(4), atomic: RELAXED };
            b.inst(op, Ty::I32, &[sum, body.insts[index].args[2]]);
            build_local_barrier(b);
            let total = build_load(b, sum);
            build_local_barrier(b);
            total
        });
        editor.replace_instruction(Value::inst(index), total);
    }
    editor.finish()
}

/// Builds the fence of `barrier`, if that orders more than the merged barrier does.
fn build_fence(b: &mut Builder, barrier: Value) {
    let operands = &b.insts()[barrier.index()].args[1..];
    let implied = MEMORIES | MemorySemantics::SEQUENTIALLY_CONSISTENT | MemorySemantics::ACQUIRE_RELEASE;
    let is_implied = b.pool.as_bits(operands[0]) == Some(Scope::Workgroup as u64)
        && b.pool.as_bits(operands[1]).is_some_and(|bits| bits & !u64::from(implied.bits()) == 0);
    if !is_implied {
        b.inst(Op::Spirv(SpirvOp::Core(spirv::Op::MemoryBarrier as u16)), Ty::VOID, operands);
    }
}

fn build_store(b: &mut Builder, value: Value, address: Value) {
    b.inst(Op::Store { align: Align::natural(4), atomic: Some(RELAXED) }, Ty::VOID, &[value, address]);
}

fn build_load(b: &mut Builder, address: Value) -> Value {
    b.inst(Op::Load { align: Align::natural(4), atomic: Some(RELAXED) }, Ty::I32, &[address])
}

//! Chooses the loops that get an `Unroll` hint: those with a small constant trip count.
//!
//! clang leaves them to the back end, and NVIDIA's Vulkan driver unrolls far fewer than its OpenCL compiler does,
//! none with a barrier. The trip count is found by executing the loop's counters, which also covers shifts.

use super::analysis::Analysis;
use bumpalo::Bump;
use spirant_ir::{BinOp, BlockId, Body, CastOp, Inst, IntPredicate, Op, Pool, Value};

/// The maximum trip count and number of instructions of an unrolled loop.
const LIMITS: (u64, u64) = (32, 2048);
/// The same for a loop whose counters index a private array, which unrolling moves to registers.
const ARRAY_LIMITS: (u64, u64) = (128, 8192);
/// The assumed number of instructions of a callee.
const CALL_SIZE: u64 = 32;
/// These bound the time for one loop.
const MAX_COUNTERS: usize = 8;
const MAX_EXPRESSION_DEPTH: u32 = 6;

/// Returns, by block, whether it is the header of a loop to unroll.
pub(super) fn choose_unrolled_loops<'a>(analysis: &Analysis, pool: &Pool, arena: &'a Bump) -> &'a [bool] {
    let Analysis { body, cfg, loops, .. } = analysis;
    let is_unrolled = arena.alloc_slice_fill_copy(body.blocks.len(), false);
    let sizes = arena.alloc_slice_fill_copy(body.blocks.len(), 0u64);
    // By header, the first variable index into a private array in that loop itself.
    let array_indices = arena.alloc_slice_fill_copy(body.blocks.len(), None);
    for &block in cfg.order.iter().rev() {
        let innermost = if loops.is_header(block) { Some(block) } else { analysis.get_enclosing_loop(block) };
        if let Some(header) = innermost {
            let index = body.block(block).iter().find_map(|inst| get_private_array_index(body, inst));
            array_indices[header.index()] = index.or(array_indices[header.index()]);
        }
        let weights = body.block(block).iter().map(|inst| match inst.op {
            Op::Debug(_) => 0,
            Op::Call { .. } => CALL_SIZE,
            _ => 1,
        });
        let mut size = sizes[block.index()] + weights.sum::<u64>();
        if loops.is_header(block)
            && let Some(count) = choose_unroll_count(analysis, pool, block, size, array_indices[block.index()])
        {
            (is_unrolled[block.index()], size) = (true, count * size);
        }
        if let Some(header) = analysis.get_enclosing_loop(block) {
            sizes[header.index()] += size;
        }
    }
    is_unrolled
}

fn get_private_array_index(body: &Body, inst: &Inst) -> Option<Value> {
    let (Op::Gep { .. }, &[array, index]) = (inst.op, inst.args) else { return None };
    (matches!(body.definition(array)?.op, Op::Alloca { .. }) && !index.is_constant()).then_some(index)
}

/// Returns how often `header` is executed at most, if it or its only latch tests counters that start at constants, and
/// if that many copies of `size` instructions are within the limits.
fn choose_unroll_count(
    analysis: &Analysis,
    pool: &Pool,
    header: BlockId,
    size: u64,
    array_index: Option<Value>,
) -> Option<u64> {
    let Analysis { body, cfg, loops, .. } = analysis;
    let &[first, second] = cfg.predecessors(header) else { return None };
    let latch = if loops.contains(header, first) { first } else { second };
    let (condition, exit_value) = [latch, header].into_iter().find_map(|block| {
        let branch = Some(body.terminator(block)).filter(|branch| branch.op == Op::CondBr)?;
        let exit = branch.successors().position(|target| !loops.contains(header, target))?;
        Some((branch.args[0], u64::from(exit == 0)))
    })?;
    let get_incoming = |phi: usize, is_latch: bool| {
        body.insts[phi].pairs().find(|&(_, source)| (source == latch) == is_latch).map(|pair| pair.0)
    };
    let phis = body.range(header).take_while(|&index| body.insts[index].op == Op::Phi);
    let phis = phis.filter(|&phi| body.insts[phi].ty.is_int());
    let counters = phis.filter_map(|phi| Some((phi, pool.as_bits(get_incoming(phi, false)?)?))).take(MAX_COUNTERS);
    let mut iteration = Iteration { analysis, pool, counters: counters.collect() };
    let is_indexing = array_index.is_some_and(|index| iteration.evaluate_value(index, 0).is_some());
    let (max_count, max_size) = if is_indexing { ARRAY_LIMITS } else { LIMITS };
    for count in 1..=max_count.min(max_size / size) {
        if iteration.evaluate_value(condition, 0)? == exit_value {
            return Some(count);
        }
        let advance = |&(phi, _): &(usize, u64)| Some((phi, iteration.evaluate_value(get_incoming(phi, true)?, 0)?));
        iteration.counters = iteration.counters.iter().filter_map(advance).collect();
    }
    None
}

struct Iteration<'i> {
    analysis: &'i Analysis<'i>,
    pool: &'i Pool<'i>,
    /// The phis whose values are known.
    counters: Vec<(usize, u64)>,
}

impl Iteration<'_> {
    /// Returns the zero-extended value of a scalar integer, if it is known.
    fn evaluate_value(&self, value: Value, depth: u32) -> Option<u64> {
        let Some(index) = value.as_inst() else { return self.pool.as_bits(value) };
        let body = &self.analysis.body;
        let inst = Some(&body.insts[index]).filter(|it| it.ty.is_int() && depth <= MAX_EXPRESSION_DEPTH)?;
        let evaluate = |position: usize| self.evaluate_value(inst.args[position], depth + 1);
        let evaluate_signed = |position: usize| {
            let (bits, padding) = (evaluate(position)?, 64 - body.type_of(self.pool, inst.args[position]).bits());
            Some((bits << padding).cast_signed() >> padding)
        };
        let bits = match inst.op {
            Op::Phi => self.counters.iter().find(|counter| counter.0 == index)?.1,
            Op::Cast(CastOp::ZExt | CastOp::Trunc) => evaluate(0)?,
            Op::Cast(CastOp::SExt) => evaluate_signed(0)?.cast_unsigned(),
            Op::Binary(BinOp::Add) => evaluate(0)?.wrapping_add(evaluate(1)?),
            Op::Binary(BinOp::Sub) => evaluate(0)?.wrapping_sub(evaluate(1)?),
            Op::Binary(BinOp::And) => evaluate(0)? & evaluate(1)?,
            Op::Binary(BinOp::Or) => evaluate(0)? | evaluate(1)?,
            Op::Binary(BinOp::Mul) => evaluate(0)?.wrapping_mul(evaluate(1)?),
            Op::Binary(BinOp::UDiv) => evaluate(0)?.checked_div(evaluate(1)?)?,
            Op::Binary(BinOp::SDiv) => evaluate_signed(0)?.checked_div(evaluate_signed(1)?)?.cast_unsigned(),
            Op::Binary(BinOp::Shl) => evaluate(0)?.wrapping_shl(evaluate(1)? as u32),
            Op::Binary(BinOp::LShr) => evaluate(0)?.wrapping_shr(evaluate(1)? as u32),
            Op::Binary(BinOp::AShr) => evaluate_signed(0)?.wrapping_shr(evaluate(1)? as u32).cast_unsigned(),
            Op::ICmp(predicate) => {
                use IntPredicate::*;
                let order = match predicate {
                    Sgt | Sge | Slt | Sle => evaluate_signed(0)?.cmp(&evaluate_signed(1)?),
                    _ => evaluate(0)?.cmp(&evaluate(1)?),
                };
                u64::from(match predicate {
                    Eq => order.is_eq(),
                    Ne => order.is_ne(),
                    Ugt | Sgt => order.is_gt(),
                    Uge | Sge => order.is_ge(),
                    Ult | Slt => order.is_lt(),
                    Ule | Sle => order.is_le(),
                })
            }
            _ => return None,
        };
        Some(bits & u64::MAX >> (64 - inst.ty.bits()))
    }
}

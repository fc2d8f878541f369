//! Gives each execution of an alloca in a loop its own memory, if its address can outlive the iteration.
//!
//! Every other fixed-size alloca is one variable of the frame. An escaping one becomes a variable-length array where
//! the target has those. Otherwise it is taken from a stack of fixed size in the frame, whose overflow traps.

use crate::PassContext;
use crate::escape::{EscapeAnalysis, find_loop_allocas};
use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, rewrite_body};
use bumpalo::Bump;
use spirant_ir::{Align, BinOp, Body, Builder, CastOp, Cfg, Flags, Inst, IntPredicate, Intrinsic, Op, Pool};
use spirant_ir::{ProgramFeatures, Result, Ty, Value};

/// The stack has this many bytes, and more if its allocas could not each execute [`MIN_EXECUTIONS`] times.
const MIN_STACK_BYTES: u64 = 32 << 10;
/// The same, for `Workarounds::small_loop_stack`.
const MIN_SMALL_STACK_BYTES: u64 = 8 << 10;
const MIN_EXECUTIONS: u64 = 64;

pub(crate) fn allocate_loop_allocas<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let mut escaping = find_escaping_allocas(body, cfg, pool, arena, context)?;
    if escaping.is_empty() {
        return Ok(None);
    }
    escaping.sort_unstable();
    let layouts = || escaping.iter().map(|&index| get_alloca_layout(&body.insts[index], pool));
    let align = layouts().map(|layout| layout.1).max().unwrap_or(Align::ONE);
    let iteration_bytes = layouts().fold(0u64, |sum, layout| sum.saturating_add(align.pad(layout.0)));
    let min_byte_count =
        if context.target.workarounds.small_loop_stack { MIN_SMALL_STACK_BYTES } else { MIN_STACK_BYTES };
    let byte_count = align.pad(iteration_bytes.min(MAX_OBJECT_BYTES) * MIN_EXECUTIONS).max(min_byte_count);
    let is_native = context.target.legality.variable_length_arrays;
    let mut rewriter = Stack { escaping, is_native, align, byte_count, memory: None };
    rewrite_body(body, cfg, pool, arena, &mut rewriter).map(Some)
}

fn find_escaping_allocas(
    body: &Body,
    cfg: &Cfg,
    pool: &Pool,
    arena: &Bump,
    context: &PassContext,
) -> Result<Vec<usize>> {
    let mut allocas = find_loop_allocas(body, cfg, pool, arena).to_vec();
    if !allocas.is_empty() {
        let is_builtin = |symbol| context.is_builtin(symbol);
        let mut analysis =
            EscapeAnalysis::new((context.program, context.unit_index), &is_builtin, (body, cfg), pool, arena);
        let mut required = ProgramFeatures::empty();
        allocas.retain(|&index| {
            analysis.may_escape(index, |parameter| {
                required = ProgramFeatures::CALL_GRAPH | ProgramFeatures::CAPTURES;
                context.summaries.is_captured(parameter)
            })
        });
        context.features.require(required)?;
    }
    Ok(allocas)
}

/// Larger objects exceed the limit on types, which reports them.
const MAX_OBJECT_BYTES: u64 = 1 << 48;

/// Returns the size, which is at least 1 so that addresses differ, and the alignment of a fixed-size alloca.
fn get_alloca_layout(inst: &Inst, pool: &Pool) -> (u64, Align) {
    let Op::Alloca { allocated, align } = inst.op else { unreachable!("only allocas have a layout") };
    let size = pool.alloc_size(allocated).saturating_mul(pool.as_bits(inst.args[0]).unwrap_or(1));
    (size.clamp(1, MAX_OBJECT_BYTES), align)
}

struct Stack {
    /// The sorted indices of the allocas to replace.
    escaping: Vec<usize>,
    is_native: bool,
    align: Align,
    byte_count: u64,
    /// The stack, and the variable that holds the number of its bytes in use.
    memory: Option<(Value, Value)>,
}

impl Stack {
    fn load_offset(b: &mut Builder, variable: Value) -> Value {
        b.load(b.address_type(), variable, b.pool.abi_align(b.address_type()), Flags::empty())
    }

    fn store_offset(b: &mut Builder, variable: Value, offset: Value) {
        b.store(offset, variable, b.pool.abi_align(b.address_type()), Flags::empty());
    }

    fn build_allocation(&self, b: &mut Builder, inst: &Inst, variable: Value) -> Value {
        let offset = Self::load_offset(b, variable);
        let end = b.binary_imm(BinOp::Add, offset, self.align.pad(get_alloca_layout(inst, b.pool).0) as i64);
        let overflows = b.icmp_imm(IntPredicate::Ugt, end, self.byte_count as i64);
        let (overflow, rest) = (b.new_block(), b.new_block());
        b.cond_br(overflows, overflow, rest);
        b.start_block(overflow);
        b.intrinsic(Intrinsic::Trap, Ty::VOID, &[]);
        b.inst(Op::Unreachable, Ty::VOID, &[]);
        b.start_block(rest);
        Self::store_offset(b, variable, end);
        offset
    }
}

impl<'a> Rewriter<'a> for Stack {
    fn requires_rewrite(&mut self, index: usize, inst: &Inst, _: &Body, _: &mut Pool) -> Result<bool> {
        Ok(match inst.op {
            Op::Alloca { .. } => self.escaping.binary_search(&index).is_ok(),
            Op::Intrinsic { id: Intrinsic::StackSave | Intrinsic::StackRestore, .. } => !self.is_native,
            _ => false,
        })
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let Some((stack, variable)) = self.memory else {
            // A count that is no constant makes the alloca dynamic.
            let count = b.inst(Op::Copy, operands[0].ty, &[operands[0].value()]);
            let alloca = b.inst(inst.op, inst.ty, &[count]);
            return Ok(alloc_part(b, alloca));
        };
        let offset = match inst.op {
            Op::Alloca { .. } => self.build_allocation(b, inst, variable),
            Op::Intrinsic { id: Intrinsic::StackSave, .. } => Self::load_offset(b, variable),
            _ => {
                let base = b.cast(CastOp::AddrSpaceCast, stack, operands[0].ty);
                let [saved, base] =
                    [operands[0].value(), base].map(|pointer| b.cast(CastOp::PtrToInt, pointer, b.address_type()));
                let offset = b.sub(saved, base);
                Self::store_offset(b, variable, offset);
                return Ok(&[]);
            }
        };
        let address = b.gep(Ty::I8, stack, offset);
        let address = b.cast(CastOp::AddrSpaceCast, address, inst.ty);
        Ok(alloc_part(b, address))
    }

    fn build_prologue(&mut self, b: &mut Builder<'a, '_, '_>, _: &Body, _: &Cfg) -> Result<()> {
        if !self.is_native {
            let (allocated, one) = (b.pool.array(Ty::I8, self.byte_count)?, b.int(Ty::I32, 1));
            let stack = b.inst(Op::Alloca { allocated, align: self.align }, Ty::ptr(0), &[one]);
            let (variable, zero) = (b.alloca(b.address_type()).0, b.zero(b.address_type()));
            Self::store_offset(b, variable, zero);
            self.memory = Some((stack, variable));
        }
        Ok(())
    }
}

//! Gives `freeze` its meaning: one fixed value, even for an operand that is undefined.
//!
//! Without `SPV_KHR_poison_freeze`, SPIR-V has no such instruction, and a driver's optimizer propagates undefined values
//! across calls and through memory. A volatile store and load hide the operand from it. An operand that is always
//! defined needs neither.

use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, rewrite_body};
use crate::{PassContext, Target};
use bumpalo::Bump;
use spirant_ir::{BinOp, Body, Builder, CastOp, Cfg, Constant, Flags, Inst, Op, Pool, Result, Ty, TypeFlags, Value};

/// How many operations are followed to prove that a value is defined.
const MAX_DEPTH: u32 = 6;

pub(crate) fn lower_freezes<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    rewrite_body(body, cfg, pool, arena, &mut FreezeLowering(context.target)).map(Some)
}

struct FreezeLowering<'t>(&'t Target);

impl<'a> Rewriter<'a> for FreezeLowering<'_> {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, _: &Body, _: &mut Pool) -> Result<bool> {
        Ok(matches!(inst.op, Op::Freeze))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        _: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let frozen = build_freeze(b, operands[0].value(), self.0);
        Ok(alloc_part(b, frozen))
    }
}

/// Appends the equivalent of `freeze value`, without splitting the block.
pub(crate) fn build_freeze(b: &mut Builder, value: Value, target: &Target) -> Value {
    let ty = b.type_of(value);
    if b.pool.type_flags(ty).intersects(TypeFlags::HANDLE | TypeFlags::UNSIZED) || is_defined(b, value, MAX_DEPTH) {
        return value;
    } else if matches!(b.pool.constant(value), Some(Constant::Undef | Constant::Poison)) {
        return b.zero(ty);
    } else if target.legality.freeze && !ty.is_ptr() && (ty.is_legal_primitive() || ty == Ty::I1) {
        let instruction = spirant_grammar::instruction_named("FreezeKHR").expect("the grammar has OpFreezeKHR");
        return b.inst(Op::Spirv(spirant_ir::SpirvOp::Core(instruction.opcode().0)), ty, &[value]);
    } else if ty.is_bool() {
        let bytes = b.cast(CastOp::ZExt, value, ty.with_scalar(Ty::I8));
        let bytes = build_volatile_copy(b, bytes);
        return b.cast(CastOp::Trunc, bytes, ty);
    }
    build_volatile_copy(b, value)
}

pub(crate) fn build_volatile_copy(b: &mut Builder, value: Value) -> Value {
    let ty = b.type_of(value);
    let (slot, align) = b.alloca(ty);
    b.store(value, slot, align, Flags::VOLATILE);
    b.load(ty, slot, align, Flags::VOLATILE)
}

/// Whether every bit of `value` is defined in the output, whatever the inputs of the function are.
fn is_defined(b: &Builder, value: Value, depth: u32) -> bool {
    let Some(inst) = value.as_inst().map(|index| &b.insts()[index]) else {
        return matches!(
            b.pool.constant(value),
            Some(Constant::Zero | Constant::Bits(_) | Constant::Wide(_) | Constant::Data(_) | Constant::Global(_))
        );
    };
    let is_below = |operand, bound: u32| b.pool.as_uniform_bits(operand).is_some_and(|number| number < bound.into());
    let operands = match inst.op {
        Op::LoadBuiltin(_) | Op::Alloca { .. } => return true,
        Op::Load { .. } => return inst.flags.contains(Flags::VOLATILE),
        _ if depth == 0 || inst.flags.intersects(Flags::NUW | Flags::NSW | Flags::FAST) => return false,
        Op::Binary(BinOp::Shl | BinOp::LShr | BinOp::AShr) if !is_below(inst.args[1], inst.ty.bits()) => return false,
        Op::Cast(CastOp::FpToSi | CastOp::FpToUi) => return false,
        Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Copy => inst.args,
        Op::ExtractElement if is_below(inst.args[1], b.type_of(inst.args[0]).lanes()) => inst.args,
        _ => return false,
    };
    operands.iter().all(|&operand| is_defined(b, operand, depth - 1))
}

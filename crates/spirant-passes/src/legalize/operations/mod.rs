//! Expands the operations that are illegal on `i1`, `bfloat` and illegal integers, and splits a switch that exceeds the
//! instruction size limit. No value changes its type.
//!
//! Afterwards, an illegal integer occurs only in integer arithmetic, comparisons, integer casts, `select`, memory
//! accesses and, up to 64 bits, division and `switch`. A `bfloat` is only moved, or converted to and from `float` if it
//! is a legal type.

mod bfloat;
mod booleans;
mod conversions;
mod division;
mod switches;

pub(crate) use switches::MAX_SWITCH_CASES;

use super::scalars::Scalars;
use crate::Target;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, replace_operands};
use spirant_ir::{BinOp, Body, Builder, CastOp, Inst, IntPredicate, Op, Pool, Result, Ty, TyKind, Value};

pub(super) struct Operations<'t>(pub &'t Target);

/// One way to rewrite an instruction.
#[derive(Clone, Copy)]
enum Rule {
    BoolArithmetic(BinOp),
    BoolOrder(IntPredicate),
    BoolMemory,
    WideDivision(BinOp),
    BFloatArithmetic,
    Conversion(CastOp),
    Indices,
    Switch,
}

/// Whether the pass replaces an instruction.
#[inline(always)]
pub(super) fn requires_rewrite(inst: &Inst, body: &Body, pool: &Pool, scalars: Scalars) -> bool {
    select_rule(inst, |index| body.type_of(pool, inst.args[index]), scalars).is_some()
}

/// Returns the rule for `inst`, if it is illegal. `type_of` returns the type of an operand by index.
#[inline(always)]
fn select_rule(inst: &Inst, type_of: impl Fn(usize) -> Ty, scalars: Scalars) -> Option<Rule> {
    use BinOp::*;
    let has_illegal_index =
        |from: usize| (from..inst.args.len()).any(|index| !scalars.is_legal_integer(type_of(index)));
    let is_bfloat = |ty: Ty| ty.kind() == TyKind::BFloat;
    let (rule, applies) = match inst.op {
        Op::Binary(And | Or | Xor) => return None,
        Op::Binary(op) if inst.ty.is_bool() => (Rule::BoolArithmetic(op), true),
        Op::Binary(op @ (UDiv | SDiv | URem | SRem)) => (Rule::WideDivision(op), inst.ty.bits() > 64),
        Op::Binary(_) | Op::FNeg => (Rule::BFloatArithmetic, is_bfloat(inst.ty)),
        Op::FCmp(_) => (Rule::BFloatArithmetic, is_bfloat(type_of(0))),
        Op::ICmp(IntPredicate::Eq | IntPredicate::Ne) => return None,
        Op::ICmp(predicate) => (Rule::BoolOrder(predicate), type_of(0).is_bool()),
        Op::Load { .. } => (Rule::BoolMemory, inst.ty == Ty::I1),
        Op::Store { .. } => (Rule::BoolMemory, type_of(0) == Ty::I1),
        Op::Cast(op) => (Rule::Conversion(op), conversions::requires_rewrite(op, type_of(0), inst.ty, scalars)),
        Op::Gep { .. } | Op::Alloca { .. } | Op::ExtractElement | Op::InsertElement => {
            (Rule::Indices, has_illegal_index(get_first_index_operand(inst.op)))
        }
        Op::Switch => (Rule::Switch, switches::requires_rewrite(type_of(0), inst)),
        _ => return None,
    };
    applies.then_some(rule)
}

/// The position of the first operand that is an index or a count.
fn get_first_index_operand(op: Op) -> usize {
    match op {
        Op::Alloca { .. } => 0,
        Op::InsertElement => 2,
        _ => 1,
    }
}

/// Resizes illegal indices and counts to pointer width. Only those of `getelementptr` are signed.
fn resize_indices(b: &mut Builder, inst: &Inst, scalars: Scalars) -> Value {
    let (ty, signed) = (b.address_type(), matches!(inst.op, Op::Gep { .. }));
    let args = b.arena.alloc_slice_copy(inst.args);
    for index in &mut args[get_first_index_operand(inst.op)..] {
        if scalars.is_legal_integer(b.type_of(*index)) {
            continue;
        }
        let known = if signed { b.pool.as_signed(*index).map(i64::cast_unsigned) } else { b.pool.as_bits(*index) };
        *index = match known {
            Some(bits) => b.pool.bits(ty, bits),
            None => b.resize(*index, ty, signed),
        };
    }
    b.push(inst.op, inst.ty, inst.flags, args)
}

/// Returns the unsigned magnitude of a signed integer, and whether it is negative.
fn split_sign(b: &mut Builder, value: Value) -> (Value, Value) {
    let is_negative = b.icmp_imm(IntPredicate::Slt, value, 0);
    (negate_if(b, is_negative, value), is_negative)
}

fn negate_if(b: &mut Builder, condition: Value, value: Value) -> Value {
    let zero = b.zero(b.type_of(value));
    let negated = b.sub(zero, value);
    b.select(condition, negated, value)
}

impl<'a> Rewriter<'a> for Operations<'_> {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, body: &Body, pool: &mut Pool) -> Result<bool> {
        Ok(requires_rewrite(inst, body, pool, Scalars::new(self.0)))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let (inst, scalars) = (&replace_operands(b.arena, inst, operands), Scalars::new(self.0));
        let args = inst.args;
        let result = match select_rule(inst, |index| operands[index].ty, scalars).expect("the instruction has a rule") {
            Rule::BoolArithmetic(op) => booleans::expand_arithmetic(b, op, args[0], args[1]),
            Rule::BoolOrder(predicate) => booleans::expand_comparison(b, predicate, args[0], args[1]),
            Rule::BoolMemory => booleans::expand_access(b, inst),
            Rule::WideDivision(op) => division::expand_division(b, op, args[0], args[1], self.0),
            Rule::BFloatArithmetic => bfloat::expand_arithmetic(b, inst, scalars),
            Rule::Conversion(op) => conversions::expand_conversion(b, op, args[0], inst.ty, scalars),
            Rule::Indices => resize_indices(b, inst, scalars),
            Rule::Switch => {
                switches::split_switch(b, inst);
                return Ok(&[]);
            }
        };
        Ok(alloc_part(b, result))
    }
}

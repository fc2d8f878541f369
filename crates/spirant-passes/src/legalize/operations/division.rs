//! Division of integers wider than 64 bits: one instruction if both operands fit in 64 bits, else a bit-serial loop.

use super::{negate_if, split_sign};
use crate::Target;
use crate::freeze::build_freeze;
use spirant_ir::{BinOp, Builder, IntPredicate, Op, Ty, Value};

/// `udiv`, `sdiv`, `urem` or `srem`.
pub(super) fn expand_division(b: &mut Builder, op: BinOp, dividend: Value, divisor: Value, target: &Target) -> Value {
    if matches!(op, BinOp::UDiv | BinOp::URem) {
        return divide_unsigned(b, op, dividend, divisor, target);
    }
    let (dividend, dividend_is_negative) = split_sign(b, dividend);
    let (divisor, divisor_is_negative) = split_sign(b, divisor);
    let (op, is_negative) = match op {
        BinOp::SDiv => (BinOp::UDiv, b.xor(dividend_is_negative, divisor_is_negative)),
        _ => (BinOp::URem, dividend_is_negative),
    };
    let result = divide_unsigned(b, op, dividend, divisor, target);
    negate_if(b, is_negative, result)
}

fn divide_unsigned(b: &mut Builder, op: BinOp, dividend: Value, divisor: Value, target: &Target) -> Value {
    let ty = b.type_of(dividend);
    // The dividend may be poison, which must not reach the branch.
    let dividend = build_freeze(b, dividend, target);
    let either = b.or(dividend, divisor);
    let upper_bits = b.binary_imm(BinOp::LShr, either, 64);
    let are_small = b.icmp_imm(IntPredicate::Eq, upper_bits, 0);
    let (before, short, long, after) = (b.current_block(), b.new_block(), b.new_block(), b.new_block());
    b.cond_br(are_small, short, long);

    b.start_block(short);
    let [small_dividend, small_divisor] = [dividend, divisor].map(|value| b.resize(value, Ty::I64, false));
    let small_result = b.binary(op, small_dividend, small_divisor);
    let short_result = b.resize(small_result, ty, false);
    b.br(after);

    b.start_block(long);
    let phis = [ty, ty, Ty::I32].map(|ty| b.inst(Op::Phi, ty, &[]));
    let (quotient, remainder) = build_division_step(b, phis[0], phis[1], divisor);
    let steps_left = b.binary_imm(BinOp::Sub, phis[2], 1);
    let is_done = b.icmp_imm(IntPredicate::Eq, steps_left, 0);
    b.cond_br(is_done, after, long);
    let firsts = [dividend, b.zero(ty), b.int(Ty::I32, ty.bits().into())];
    for ((phi, first), next) in phis.into_iter().zip(firsts).zip([quotient, remainder, steps_left]) {
        b.set_args(phi, &[first, before.into(), next, long.into()]);
    }

    b.start_block(after);
    let long_result = if op == BinOp::UDiv { quotient } else { remainder };
    b.inst(Op::Phi, ty, &[short_result, short.into(), long_result, long.into()])
}

/// One step of restoring division. Dividend bits leave `digits` at the top, and quotient bits enter at the bottom. The
/// remainder cannot overflow, because it has no more bits than were shifted in.
fn build_division_step(b: &mut Builder, digits: Value, remainder: Value, divisor: Value) -> (Value, Value) {
    let ty = b.type_of(digits);
    let append = |b: &mut Builder, value, bit| {
        let doubled = b.binary_imm(BinOp::Shl, value, 1);
        b.or(doubled, bit)
    };
    let top_bit = b.binary_imm(BinOp::LShr, digits, i64::from(ty.bits()) - 1);
    let remainder = append(b, remainder, top_bit);
    let fits = b.icmp(IntPredicate::Uge, remainder, divisor);
    let (reduced, digit) = (b.sub(remainder, divisor), b.resize(fits, ty, false));
    (append(b, digits, digit), b.select(fits, reduced, remainder))
}

//! Arithmetic and comparisons on limbs.

use super::limb::{self, extend_limbs, is_zero};
use crate::rewrite::Operand;
use spirant_ir::{BinOp, Builder, IntPredicate, Intrinsic, Ty, Value};

/// Any operation but a shift. A division has one limb.
pub(super) fn build_binary(b: &mut Builder, op: BinOp, lhs: Operand, rhs: Operand) -> Vec<Value> {
    match op {
        BinOp::Add | BinOp::Sub => add_or_subtract(b, op, lhs.parts, rhs.parts),
        BinOp::Mul => multiply_limbs(b, lhs.parts, rhs.parts),
        BinOp::And | BinOp::Or | BinOp::Xor => {
            lhs.parts.iter().zip(rhs.parts).map(|(&left, &right)| limb::fold_binary(b, op, left, right)).collect()
        }
        _ => {
            let [lhs, rhs] = [lhs, rhs].map(|value| extend_limbs(b, value, matches!(op, BinOp::SDiv | BinOp::SRem))[0]);
            vec![b.binary(op, lhs, rhs)]
        }
    }
}

/// A sum or difference, and its carry or borrow as a limb that is 0 or 1.
fn compute_with_carry(b: &mut Builder, op: BinOp, lhs: Value, rhs: Value) -> (Value, Value) {
    let (result, ty) = (limb::fold_binary(b, op, lhs, rhs), b.type_of(lhs));
    if is_zero(b, rhs) {
        return (result, rhs);
    }
    if op == BinOp::Add && is_zero(b, lhs) {
        return (result, lhs);
    }
    let wrapped = b.icmp(IntPredicate::Ult, if op == BinOp::Add { result } else { lhs }, rhs);
    (result, b.resize(wrapped, ty, false))
}

/// Returns `lhs + rhs + carry` or `lhs - rhs - carry`, and the carry out.
fn compute_with_carry_in(b: &mut Builder, op: BinOp, lhs: Value, rhs: Value, carry: Value) -> (Value, Value) {
    let (partial, first) = compute_with_carry(b, op, lhs, rhs);
    let (result, second) = compute_with_carry(b, op, partial, carry);
    (result, limb::fold_binary(b, BinOp::Add, first, second))
}

/// As [`compute_with_carry_in`], without the carry out.
fn compute_top_limb(b: &mut Builder, op: BinOp, lhs: Value, rhs: Value, carry: Value) -> Value {
    let partial = limb::fold_binary(b, op, lhs, rhs);
    limb::fold_binary(b, op, partial, carry)
}

fn add_or_subtract(b: &mut Builder, op: BinOp, lhs: &[Value], rhs: &[Value]) -> Vec<Value> {
    let mut carry = b.zero(b.type_of(lhs[0]));
    let compute_limb = |index: usize| {
        if index + 1 == lhs.len() {
            return compute_top_limb(b, op, lhs[index], rhs[index], carry);
        }
        let result;
        (result, carry) = compute_with_carry_in(b, op, lhs[index], rhs[index], carry);
        result
    };
    (0..lhs.len()).map(compute_limb).collect()
}

/// Schoolbook multiplication. A product of two limbs plus two limbs fits in two limbs, so the carry fits in one.
fn multiply_limbs(b: &mut Builder, lhs: &[Value], rhs: &[Value]) -> Vec<Value> {
    let zero = b.zero(b.type_of(lhs[0]));
    let mut product = vec![zero; lhs.len()];
    for (row, &left) in lhs.iter().enumerate() {
        let mut carry = zero;
        for (column, &right) in (row..lhs.len()).zip(rhs) {
            let low = limb::fold_binary(b, BinOp::Mul, left, right);
            if column + 1 == lhs.len() {
                product[column] = compute_top_limb(b, BinOp::Add, product[column], low, carry);
                break;
            }
            (product[column], carry) = compute_with_carry_in(b, BinOp::Add, product[column], low, carry);
            if !is_zero(b, low) {
                let high = b.intrinsic(Intrinsic::UMulHigh, Ty::I64, &[left, right]);
                carry = limb::fold_binary(b, BinOp::Add, high, carry);
            }
        }
    }
    product
}

/// `icmp`
pub(super) fn compare_limbs(b: &mut Builder, predicate: IntPredicate, lhs: Operand, rhs: Operand) -> Value {
    use IntPredicate::*;
    let [lhs, rhs] = [lhs, rhs].map(|value| extend_limbs(b, value, predicate.is_signed()));
    let unsigned = predicate.to_unsigned();
    let last = lhs.len() - 1;
    if matches!(predicate, Slt | Sge) && rhs.iter().all(|&limb| is_zero(b, limb)) {
        return b.icmp(predicate, lhs[last], rhs[last]);
    }
    // The most significant differing limb determines the result. Only the top limb is signed.
    let at = |b: &mut Builder, index| b.icmp(if index == last { predicate } else { unsigned }, lhs[index], rhs[index]);
    (1..=last).fold(at(b, 0), |lower, index| {
        let own = at(b, index);
        match predicate {
            Eq => b.and(lower, own),
            Ne => b.or(lower, own),
            _ => {
                let are_equal = b.icmp(Eq, lhs[index], rhs[index]);
                b.select(are_equal, lower, own)
            }
        }
    })
}

//! Shifts of multi-limb integers: first by whole limbs, then by the remaining bits. No shift count reaches the limb
//! width.

use super::limb::{self, extend_limbs, fold_binary_imm};
use crate::rewrite::Operand;
use spirant_ir::{BinOp, Builder, IntPredicate, Value};

/// `shl`, `lshr` or `ashr`.
pub(super) fn shift_limbs(b: &mut Builder, op: BinOp, value: Operand, count: Operand) -> Vec<Value> {
    let signed = op == BinOp::AShr;
    let mut limbs = if op == BinOp::Shl { value.parts.to_vec() } else { extend_limbs(b, value, signed) };
    // A count that does not fit in its first limb gives poison.
    let count = extend_limbs(b, count, false)[0];
    if let [only] = limbs[..] {
        return vec![limb::fold_binary(b, op, only, count)];
    }
    let extension_limb = limb::build_extension_limb(b, &limbs, signed);
    // With the limbs reversed, a shift to the left also moves them toward the first.
    let orient = |limbs: &mut [Value]| {
        if op == BinOp::Shl {
            limbs.reverse();
        }
    };
    orient(&mut limbs);
    move_limbs(b, &mut limbs, count, extension_limb);
    move_bits(b, op, &mut limbs, count);
    orient(&mut limbs);
    limbs
}

/// Moves the limbs toward index 0 by `count / 64`, as a barrel shifter.
fn move_limbs(b: &mut Builder, limbs: &mut [Value], count: Value, extension_limb: Value) {
    let known = b.pool.as_bits(count);
    for offsets in (0..=(limbs.len() - 1).ilog2()).map(|stage| 1 << stage) {
        let bit = 64 * offsets as u64;
        if known.is_some_and(|count| count & bit == 0) {
            continue;
        }
        let condition = known.is_none().then(|| {
            let masked = fold_binary_imm(b, BinOp::And, count, bit);
            b.icmp_imm(IntPredicate::Ne, masked, 0)
        });
        for index in 0..limbs.len() {
            let (moved, own) = (limbs.get(index + offsets).copied().unwrap_or(extension_limb), limbs[index]);
            limbs[index] =
                condition.filter(|_| moved != own).map_or(moved, |condition| b.select(condition, moved, own));
        }
    }
}

/// Shifts by `count % 64`. Each limb takes the bits that leave the one after it.
fn move_bits(b: &mut Builder, op: BinOp, limbs: &mut [Value], count: Value) {
    let (shift_op, opposite_op) = if op == BinOp::Shl { (BinOp::Shl, BinOp::LShr) } else { (BinOp::LShr, BinOp::Shl) };
    let ty = b.type_of(count);
    // Two counts that sum to `64 - count`.
    let (count, complement) = match b.pool.as_bits(count).map(|count| count % 64) {
        Some(0) => return,
        Some(count) => (b.pool.bits(ty, count), [b.zero(ty), b.pool.bits(ty, 64 - count)]),
        None => {
            let count = b.binary_imm(BinOp::And, count, 63);
            (count, [b.int(ty, 1), b.binary_imm(BinOp::Xor, count, 63)])
        }
    };
    let last = limbs.len() - 1;
    for index in 0..last {
        let own = limb::fold_binary(b, shift_op, limbs[index], count);
        let taken =
            complement.into_iter().fold(limbs[index + 1], |limb, count| limb::fold_binary(b, opposite_op, limb, count));
        limbs[index] = limb::fold_binary(b, BinOp::Or, own, taken);
    }
    limbs[last] = limb::fold_binary(b, op, limbs[last], count);
}

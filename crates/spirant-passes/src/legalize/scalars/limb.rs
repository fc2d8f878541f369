//! Operations on single limbs, with constant folding. Most limbs of a constant or an extended value are zero.

use crate::rewrite::Operand;
use spirant_ir::{BinOp, Builder, CastOp, Constant, Op, Ty, Value};

pub(super) fn is_zero(b: &Builder, limb: Value) -> bool {
    b.pool.as_bits(limb) == Some(0)
}

/// Builds or folds an integer operation.
pub(super) fn fold_binary(b: &mut Builder, op: BinOp, lhs: Value, rhs: Value) -> Value {
    use BinOp::*;
    let ty = b.type_of(lhs);
    let ones = u64::MAX >> (64 - ty.bits());
    let bits = match (op, b.pool.as_bits(lhs), b.pool.as_bits(rhs)) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0)) | (And | Mul | Shl | LShr | AShr, Some(0), _) => {
            return lhs;
        }
        (Add | Or | Xor, Some(0), _) | (And | Mul, _, Some(0)) => return rhs,
        (And, _, Some(mask)) if mask == ones => return lhs,
        (Or, Some(left), Some(right)) => left | right,
        (Shl, Some(left), Some(count @ ..64)) => left << count,
        (LShr, Some(left), Some(count @ ..64)) => left >> count,
        (AShr, Some(_), Some(count @ ..64)) => (b.pool.as_signed(lhs).unwrap_or(0) >> count).cast_unsigned(),
        _ => return b.binary(op, lhs, rhs),
    };
    b.bits(ty, bits)
}

/// Builds or folds an operation with a constant right operand.
pub(super) fn fold_binary_imm(b: &mut Builder, op: BinOp, lhs: Value, rhs: impl Into<u64>) -> Value {
    let rhs = b.bits(b.type_of(lhs), rhs.into());
    fold_binary(b, op, lhs, rhs)
}

/// `trunc`, `zext` or `sext`.
pub(super) fn fold_resize(b: &mut Builder, limb: Value, ty: Ty, signed: bool) -> Value {
    match if signed { b.pool.as_signed(limb).map(i64::cast_unsigned) } else { b.pool.as_bits(limb) } {
        Some(bits) => b.bits(ty, bits),
        None => b.resize(limb, ty, signed),
    }
}

/// Returns the limbs of `value`, with the bits above its width zero- or sign-extended.
pub(super) fn extend_limbs(b: &mut Builder, value: Operand, signed: bool) -> Vec<Value> {
    const MAX_ANALYSIS_DEPTH: u32 = 4;
    let mut limbs = value.parts.to_vec();
    let last = limbs.last_mut().expect("a value has a part");
    let (width, used) = (b.type_of(*last).bits(), (value.ty.bits() - 1) % 64 + 1);
    if used == width || compute_max_active_bits(b, *last, MAX_ANALYSIS_DEPTH) + u32::from(signed) <= used {
        return limbs;
    }
    *last = if matches!(b.pool.constant(*last), Some(Constant::Undef | Constant::Poison)) {
        b.zero(b.type_of(*last))
    } else if signed {
        let raised = fold_binary_imm(b, BinOp::Shl, *last, width - used);
        fold_binary_imm(b, BinOp::AShr, raised, width - used)
    } else {
        fold_binary_imm(b, BinOp::And, *last, u64::MAX >> (64 - used))
    };
    limbs
}

/// Returns the limb that extends `limbs`, which come from [`extend_limbs`]: zero or the sign.
pub(super) fn build_extension_limb(b: &mut Builder, limbs: &[Value], signed: bool) -> Value {
    let last = limbs[limbs.len() - 1];
    let ty = b.type_of(last);
    if signed { fold_binary_imm(b, BinOp::AShr, last, ty.bits() - 1) } else { b.zero(ty) }
}

/// An upper bound on the number of active bits of `limb`, from its definitions up to `depth`.
fn compute_max_active_bits(b: &Builder, limb: Value, depth: u32) -> u32 {
    if let Some(bits) = b.pool.as_bits(limb) {
        return bits.bit_width();
    }
    let width = b.type_of(limb).bits();
    let Some(inst) = limb.as_inst().filter(|_| depth > 0).map(|index| &b.insts()[index]) else { return width };
    let of = |index: usize| compute_max_active_bits(b, inst.args[index], depth - 1);
    let count = || b.pool.as_bits(inst.args[1]).filter(|&count| count < width.into()).map(|count| count as u32);
    width.min(match inst.op {
        Op::Cast(CastOp::ZExt | CastOp::Trunc) => of(0),
        Op::Binary(BinOp::And) => of(0).min(of(1)),
        Op::Binary(BinOp::Or | BinOp::Xor) => of(0).max(of(1)),
        Op::Binary(BinOp::Add) => of(0).max(of(1)) + 1,
        Op::Binary(BinOp::Mul) => of(0) + of(1),
        Op::Binary(BinOp::UDiv | BinOp::URem) => of(0),
        Op::Binary(BinOp::Shl) => count().map_or(width, |count| of(0) + count),
        Op::Binary(BinOp::LShr) => count().map_or(width, |count| of(0).saturating_sub(count)),
        Op::Select => of(1).max(of(2)),
        _ => width,
    })
}

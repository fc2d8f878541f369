//! `bfloat` arithmetic, computed in `float`. That has more than twice the precision, so double rounding is exact.

use crate::legalize::scalars::Scalars;
use spirant_ir::{BinOp, Builder, CastOp, FloatPredicate, Inst, IntPredicate, Op, Ty, TyKind, Value};

/// A binary operation, `fneg` or `fcmp`.
pub(super) fn expand_arithmetic(b: &mut Builder, inst: &Inst, scalars: Scalars) -> Value {
    if inst.op == Op::FNeg {
        let bits = bitcast_lanes(b, inst.args[0], Ty::I16);
        let negated = b.binary_imm(BinOp::Xor, bits, 0x8000);
        return bitcast_lanes(b, negated, Ty::BFLOAT);
    }
    let args = [0, 1].map(|index| extend_to_float(b, inst.args[index], scalars));
    if inst.ty.is_bool() {
        return b.inst_with_flags(inst.op, inst.ty, inst.flags, &args);
    }
    let result = b.inst_with_flags(inst.op, inst.ty.with_scalar(Ty::FLOAT), inst.flags, &args);
    round_to_bfloat(b, result, scalars)
}

/// A bitcast of each lane.
pub(super) fn bitcast_lanes(b: &mut Builder, value: Value, lane: Ty) -> Value {
    b.cast(CastOp::Bitcast, value, b.type_of(value).with_scalar(lane))
}

/// The `float` that equals a `bfloat`.
pub(super) fn extend_to_float(b: &mut Builder, value: Value, scalars: Scalars) -> Value {
    let ty = b.type_of(value);
    if scalars.has_bfloat {
        return b.cast(CastOp::FpExt, value, ty.with_scalar(Ty::FLOAT));
    }
    let bits = bitcast_lanes(b, value, Ty::I16);
    let bits = b.resize(bits, ty.with_scalar(Ty::I32), false);
    let bits = b.binary_imm(BinOp::Shl, bits, 16);
    bitcast_lanes(b, bits, Ty::FLOAT)
}

/// The `bfloat` nearest to a `float` or `double`, with ties to even.
pub(super) fn round_to_bfloat(b: &mut Builder, value: Value, scalars: Scalars) -> Value {
    let ty = b.type_of(value);
    let value = if ty.kind() == TyKind::Double { round_to_odd(b, value) } else { value };
    if scalars.has_bfloat {
        return b.cast(CastOp::FpTrunc, value, ty.with_scalar(Ty::BFLOAT));
    }
    let bits = bitcast_lanes(b, value, Ty::I32);
    let kept = b.binary_imm(BinOp::LShr, bits, 16);
    let parity = b.binary_imm(BinOp::And, kept, 1);
    let bias = b.binary_imm(BinOp::Add, parity, 0x7fff);
    let biased = b.add(bits, bias);
    let rounded = b.binary_imm(BinOp::LShr, biased, 16);
    let is_nan = b.fcmp(FloatPredicate::Uno, value, value);
    let quiet_nan = b.binary_imm(BinOp::Or, kept, 0x40);
    let result = b.select(is_nan, quiet_nan, rounded);
    let result = b.resize(result, ty.with_scalar(Ty::I16), false);
    bitcast_lanes(b, result, Ty::BFLOAT)
}

/// Truncates a `double` to a `float` with a sticky last bit, so that a second rounding is correct.
fn round_to_odd(b: &mut Builder, value: Value) -> Value {
    let ty = b.type_of(value);
    let nearest = b.cast(CastOp::FpTrunc, value, ty.with_scalar(Ty::FLOAT));
    let restored = b.cast(CastOp::FpExt, nearest, ty);
    let is_inexact = b.fcmp(FloatPredicate::One, restored, value);
    let [restored_bits, exact_bits] = [restored, value].map(|double| bitcast_lanes(b, double, Ty::I64));
    let was_rounded_away = b.icmp(IntPredicate::Ugt, restored_bits, exact_bits);
    let bits = bitcast_lanes(b, nearest, Ty::I32);
    let excess = b.resize(was_rounded_away, b.type_of(bits), false);
    let toward_zero = b.sub(bits, excess);
    let odd = b.binary_imm(BinOp::Or, toward_zero, 1);
    let result = b.select(is_inexact, odd, bits);
    bitcast_lanes(b, result, Ty::FLOAT)
}

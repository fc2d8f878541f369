//! Arithmetic, ordering and memory accesses on `i1`. SPIR-V's booleans have only logical operations and no storage.

use spirant_ir::{BinOp, Builder, Inst, IntPredicate, Op, Ty, Value};

/// Arithmetic modulo two.
pub(super) fn expand_arithmetic(b: &mut Builder, op: BinOp, lhs: Value, rhs: Value) -> Value {
    match op {
        BinOp::Add | BinOp::Sub => b.xor(lhs, rhs),
        BinOp::Mul => b.and(lhs, rhs),
        // The only defined divisor is 1, and the only defined shift count is 0.
        BinOp::URem | BinOp::SRem => b.zero(b.type_of(lhs)),
        _ => lhs,
    }
}

/// A comparison other than equality. Taken as signed, true is -1, and so less than false.
pub(super) fn expand_comparison(b: &mut Builder, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
    use IntPredicate::*;
    let (should_be_set, should_be_clear) =
        if matches!(predicate, Ugt | Uge | Slt | Sle) { (lhs, rhs) } else { (rhs, lhs) };
    let is_clear = b.not(should_be_clear);
    let op = if matches!(predicate, Ugt | Ult | Sgt | Slt) { BinOp::And } else { BinOp::Or };
    b.binary(op, should_be_set, is_clear)
}

/// A load or store, as that of a byte which is 0 or 1.
pub(super) fn expand_access(b: &mut Builder, inst: &Inst) -> Value {
    if let Op::Load { .. } = inst.op {
        let byte = b.inst_with_flags(inst.op, Ty::I8, inst.flags, inst.args);
        return b.resize(byte, Ty::I1, false);
    }
    let byte = match b.pool.as_bits(inst.args[0]) {
        Some(bit) => b.pool.bits(Ty::I8, bit),
        None => b.resize(inst.args[0], Ty::I8, false),
    };
    b.inst_with_flags(inst.op, Ty::VOID, inst.flags, &[byte, inst.args[1]])
}

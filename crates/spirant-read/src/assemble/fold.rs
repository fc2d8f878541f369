//! The folding that LLVM's readers do to constant expressions. An expression that is not well typed is left as it
//! is, for the verifier to reject.

use super::canonicalize_cast;
use spirant_ir::{BinOp, CastOp, Constant, Flags, Op, Pool, Ty, Value};

/// Returns the constant for the expression `op` of `args`, folded if possible.
pub(crate) fn fold_expression(pool: &mut Pool, op: Op, flags: Flags, ty: Ty, args: &[Value]) -> Value {
    let folded = match (op, args) {
        (Op::Cast(cast), &[value]) => return fold_cast(pool, cast, value, ty),
        (Op::Binary(op), &[lhs, rhs]) if ty.is_int() && pool.constant_type(rhs) == ty => {
            // LLVM moves a number to the right.
            if matches!(op, BinOp::Add | BinOp::Xor) && pool.as_bits(lhs).is_some() && pool.as_bits(rhs).is_none() {
                return fold_expression(pool, Op::Binary(op), Flags::empty(), ty, &[rhs, lhs]);
            }
            fold_binary(pool, op, ty, lhs, rhs)
        }
        (Op::Gep { .. }, &[base, ref indices @ ..]) if pool.constant_type(base) == ty => {
            let is_zero = |&index: &Value| pool.constant_type(index).is_int() && pool.as_uniform_bits(index) == Some(0);
            (is_undefined(pool, base) || indices.iter().all(is_zero)).then_some(base)
        }
        (Op::ExtractElement, &[vector, index]) => {
            let index = pool.as_bits(index).filter(|&index| index < pool.constant_type(vector).lanes().into());
            index.and_then(|index| pool.element(vector, index))
        }
        _ => None,
    };
    folded.unwrap_or_else(|| pool.add(ty, Constant::Expr { op, flags, args }))
}

fn is_undefined(pool: &Pool, value: Value) -> bool {
    matches!(pool.constant(value), Some(Constant::Undef | Constant::Poison))
}

fn fold_binary(pool: &mut Pool, op: BinOp, ty: Ty, lhs: Value, rhs: Value) -> Option<Value> {
    let compute = match op {
        BinOp::Add => u64::wrapping_add,
        BinOp::Sub => u64::wrapping_sub,
        BinOp::Xor => std::ops::BitXor::bitxor,
        _ => return None,
    };
    match (pool.as_bits(lhs), pool.as_bits(rhs)?) {
        (_, 0) => Some(lhs),
        (Some(lhs), rhs) if ty.bits() <= 64 => Some(pool.bits(ty, compute(lhs, rhs))),
        _ => None,
    }
}

fn fold_cast(pool: &mut Pool, op: CastOp, value: Value, to: Ty) -> Value {
    let from = pool.constant_type(value);
    let op = canonicalize_cast(op, from, to);
    if op == CastOp::Bitcast && from == to {
        return value;
    }
    let is_well_typed = match op {
        CastOp::Bitcast => from.bits() != 0 && pool.layout().bits(from) == u64::from(to.bits() * to.lanes().max(1)),
        _ if from.lanes() != to.lanes() => false,
        CastOp::Trunc => from.is_int() && to.is_int() && from.bits() > to.bits(),
        CastOp::PtrToInt => from.is_ptr() && to.is_int(),
        CastOp::IntToPtr => from.is_int() && to.is_ptr(),
        CastOp::AddrSpaceCast => from.is_ptr() && to.is_ptr() && from != to,
        _ => false,
    };
    let folded = if is_well_typed { fold_valid_cast(pool, op, value, from, to) } else { None };
    folded.unwrap_or_else(|| pool.add(to, Constant::Expr { op: Op::Cast(op), flags: Flags::empty(), args: &[value] }))
}

fn fold_valid_cast(pool: &mut Pool, op: CastOp, value: Value, from: Ty, to: Ty) -> Option<Value> {
    let keeps_bits = matches!(op, CastOp::Trunc | CastOp::Bitcast) && from.lanes() == to.lanes();
    let constant = match (op, pool.constant(value)?) {
        (_, Constant::Undef) => Constant::Undef,
        (_, Constant::Poison) => Constant::Poison,
        (CastOp::AddrSpaceCast, Constant::Expr { op: Op::Cast(CastOp::AddrSpaceCast), args: &[inner], .. }) => {
            let is_round_trip = pool.constant_type(inner) == to;
            return Some(if is_round_trip { inner } else { fold_cast(pool, op, inner, to) });
        }
        (CastOp::Trunc, Constant::Expr { op: Op::Cast(first @ CastOp::PtrToInt), args: &[inner], .. }) => {
            return Some(fold_cast(pool, first, inner, to));
        }
        // The null of one address space need not be that of another.
        (CastOp::AddrSpaceCast, _) => return None,
        (_, Constant::Zero | Constant::Bits(0)) => Constant::Zero,
        (_, Constant::Bits(bits)) if keeps_bits => Constant::Bits(bits),
        (_, Constant::Data(_) | Constant::Splat(_) | Constant::Aggregate(_)) if keeps_bits => {
            let lanes = (0..to.lanes().into())
                .map(|index| pool.element(value, index).map(|lane| fold_cast(pool, op, lane, to.scalar())))
                .collect::<Option<Vec<_>>>()?;
            return Some(pool.add(to, Constant::Aggregate(&lanes)));
        }
        _ => return None,
    };
    Some(pool.add(to, constant))
}

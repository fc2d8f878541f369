//! Decomposes pointers into a base and an offset.

use crate::{CastOp, Constant, GlobalId, Inst, Op, Pool, Ty, Value, limits};

/// Removes pointer bitcasts, address space casts and all-zero `getelementptr`s from `value`, whether they are
/// instructions in `insts` or constant expressions. `insts` may be empty if `value` is a constant.
///
/// At most [`limits::CONSTANT_DEPTH`] levels are removed, because unreachable or unverified code may be cyclic.
pub fn strip_pointer_casts(pool: &Pool, insts: &[Inst], mut value: Value) -> Value {
    for _ in 0..=limits::CONSTANT_DEPTH.max {
        let (op, ty, args) = match (value.as_inst(), pool.constant(value)) {
            (Some(index), _) => (insts[index].op, insts[index].ty, insts[index].args),
            (_, Some(Constant::Expr { op, args, .. })) => (op, pool.constant_type(value), args),
            _ => break,
        };
        let is_zero = |&index: &Value| pool.as_bits(index) == Some(0);
        value = match (op, args) {
            // A bitcast of a type without a bit width converts a pointer or a handle.
            (Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast), &[source]) if ty.bits() == 0 => source,
            (Op::Gep { .. }, &[base, ref indices @ ..]) if indices.iter().all(is_zero) => base,
            _ => break,
        };
    }
    value
}

impl Pool<'_> {
    /// The global that `value` is after [`strip_pointer_casts`], if `value` is a constant.
    pub fn as_stripped_global(&self, value: Value) -> Option<GlobalId> {
        value.is_constant().then(|| self.as_global(strip_pointer_casts(self, &[], value)))?
    }
}

/// Decomposes the constant pointer `value` into a global and a byte offset, through casts and `getelementptr`.
pub fn constant_address(pool: &Pool, mut value: Value) -> Option<(GlobalId, u64)> {
    let mut offset = 0u64;
    loop {
        match pool.constant(value)? {
            Constant::Global(global) => return Some((global, offset)),
            Constant::Expr { op: Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast), args, .. } => value = args[0],
            Constant::Expr { op: Op::Gep { source }, args, .. } => {
                offset = offset.wrapping_add(constant_offset(pool, source, &args[1..])?);
                offset = pool.layout().wrap_offset(pool.constant_type(value).address_space(), offset);
                value = args[0];
            }
            _ => return None,
        }
    }
}

/// The byte offset of a `getelementptr`, if all its indices are constant integers.
pub fn constant_offset(pool: &Pool, source: Ty, indices: &[Value]) -> Option<u64> {
    let Some((&first, rest)) = indices.split_first() else { return Some(0) };
    let mut offset = pool.alloc_size(source).wrapping_mul(pool.as_signed(first)? as u64);
    let mut ty = source;
    for &index in rest {
        let index = pool.as_signed(index)? as u64;
        let member = pool.member(ty, index)?;
        offset = offset.wrapping_add(pool.member_offset(ty, index));
        ty = member;
    }
    Some(offset)
}

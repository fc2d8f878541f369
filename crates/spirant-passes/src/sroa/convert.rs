//! Reinterprets scalars and vectors as a store and a load would, in little-endian order.

use super::slices::get_bit_count;
use spirant_ir::{Builder, CastOp, Inst, Op, Ty, Value};

/// The type with the lanes of `ty`, and an integer in place of each pointer.
fn get_address_type(b: &Builder, ty: Ty) -> Ty {
    ty.with_scalar(Ty::int(get_bit_count(b.pool, ty.scalar()) as u32))
}

/// Returns the bytes of `value` as an integer.
pub(super) fn convert_to_integer(b: &mut Builder, mut value: Value) -> Value {
    let ty = b.type_of(value);
    let integer_type = Ty::int(8 * b.pool.store_size(ty) as u32);
    if value.is_constant() && b.pool.is_zero(value) {
        return b.zero(integer_type);
    } else if ty.is_ptr() {
        value = b.cast(CastOp::PtrToInt, value, get_address_type(b, ty));
    }
    let bits = b.cast(CastOp::Bitcast, value, Ty::int(get_bit_count(b.pool, ty) as u32));
    b.resize(bits, integer_type, false)
}

/// Returns the `ty` whose bytes are the low ones of `integer`.
pub(super) fn convert_from_integer(b: &mut Builder, integer: Value, ty: Ty) -> Value {
    if let Some(&Inst { op: Op::Cast(CastOp::PtrToInt | CastOp::Bitcast), args: &[source], .. }) =
        integer.as_inst().map(|index| &b.insts()[index])
        && b.type_of(source) == ty
        && u64::from(b.type_of(integer).bits()) == get_bit_count(b.pool, ty)
    {
        return source;
    }
    let bits = b.resize(integer, Ty::int(get_bit_count(b.pool, ty) as u32), false);
    if !ty.is_ptr() {
        return b.cast(CastOp::Bitcast, bits, ty);
    }
    let addresses = b.cast(CastOp::Bitcast, bits, get_address_type(b, ty));
    b.cast(CastOp::IntToPtr, addresses, ty)
}

/// Returns the `ty` that has the bytes of `value`, whose type has the same size.
pub(super) fn reinterpret_value(b: &mut Builder, value: Value, ty: Ty) -> Value {
    let source_type = b.type_of(value);
    if source_type == ty {
        value
    } else if !ty.is_ptr() && !source_type.is_ptr() && get_bit_count(b.pool, ty) == get_bit_count(b.pool, source_type) {
        b.cast(CastOp::Bitcast, value, ty)
    } else {
        let integer = convert_to_integer(b, value);
        convert_from_integer(b, integer, ty)
    }
}

/// Returns the `ty` each of whose bytes is the `i8` value `byte`.
pub(super) fn build_fill_value(b: &mut Builder, byte: Value, ty: Ty) -> Value {
    let size = b.pool.store_size(ty) as u32;
    let bytes = match b.pool.as_bits(byte) {
        Some(0) => return b.zero(ty),
        Some(bits) if size <= 8 => b.pool.bits(Ty::int(8 * size), bits * (u64::MAX / 0xff)),
        _ if size == 1 => byte,
        _ if size <= 8 => {
            let wide = b.resize(byte, Ty::int(8 * size), false);
            b.binary_imm(spirant_ir::BinOp::Mul, wide, (u64::MAX / 0xff) as i64)
        }
        _ => b.splat(byte, size),
    };
    reinterpret_value(b, bytes, ty)
}

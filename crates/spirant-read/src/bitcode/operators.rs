//! Operator codes and flags, which instructions and constant expressions encode alike.

use super::operands::{decode_enum, get_entry, unknown_code_error};
use spirant_ir::{BinOp, CastOp, Error, Flags, FloatPredicate, IntPredicate, Op, Result, Ty, error};

/// Returns `flag` if bit `index` of `bits` is set.
#[inline]
fn decode_flag_bit(bits: u64, index: u32, flag: Flags) -> Flags {
    if bits >> index & 1 == 1 { flag } else { Flags::empty() }
}

#[inline]
fn decode_wrap_flags(bits: u64) -> Flags {
    decode_flag_bit(bits, 0, Flags::NUW) | decode_flag_bit(bits, 1, Flags::NSW)
}

/// Bit 0 is the legacy `fast` flag, and the next seven are in the order of [`Flags`].
#[inline]
pub(super) fn decode_fast_math_flags(bits: u64) -> Flags {
    Flags::from_bits_retain((bits as u16 >> 1 & 0x7f) * Flags::NNAN.bits()) | decode_flag_bit(bits, 0, Flags::FAST)
}

#[inline]
pub(super) fn decode_gep_flags(bits: u64) -> Flags {
    decode_flag_bit(bits, 0, Flags::INBOUNDS) | decode_flag_bit(bits, 2, Flags::NUW)
}

pub(super) fn decode_unary(code: u64, bits: u64) -> Result<(Op, Flags)> {
    Ok((decode_enum(&[Op::FNeg], code, "unary operator")?, decode_fast_math_flags(bits)))
}

/// For each binary operator code, the integer and the floating-point operation.
#[rustfmt::skip]
const BINARY_OPERATORS: [[Option<BinOp>; 2]; 13] = {
    use BinOp::*;
    [
        [Some(Add), Some(FAdd)], [Some(Sub), Some(FSub)], [Some(Mul), Some(FMul)], [Some(UDiv), None],
        [Some(SDiv), Some(FDiv)], [Some(URem), None], [Some(SRem), Some(FRem)], [Some(Shl), None], [Some(LShr), None],
        [Some(AShr), None], [Some(And), None], [Some(Or), None], [Some(Xor), None],
    ]
};

/// Integer and floating-point operators share codes, so the operand type `ty` selects between them.
#[inline(always)]
pub(super) fn decode_binary(code: u64, ty: Ty, bits: u64) -> Result<(BinOp, Flags)> {
    use BinOp::*;
    let op = get_entry(&BINARY_OPERATORS, code).and_then(|row| row[usize::from(ty.is_float())]);
    let op = op.ok_or_else(|| binary_operator_error(code))?;
    let flags = match op {
        _ if bits == 0 => Flags::empty(),
        Add | Sub | Mul | Shl => decode_wrap_flags(bits),
        UDiv | SDiv | LShr | AShr => decode_flag_bit(bits, 0, Flags::EXACT),
        Or => decode_flag_bit(bits, 0, Flags::DISJOINT),
        FAdd | FSub | FMul | FDiv | FRem => decode_fast_math_flags(bits),
        URem | SRem | And | Xor => Flags::empty(),
    };
    Ok((op, flags))
}

#[cold]
fn binary_operator_error(code: u64) -> Error {
    match get_entry(&BINARY_OPERATORS, code) {
        Some([Some(op), _]) => error!(Invalid, "operands of `{}`: expected integers, found floats", op.name()),
        _ => unknown_code_error("binary operator", code),
    }
}

#[inline(always)]
pub(super) fn decode_cast(code: u64, bits: u64) -> Result<(CastOp, Flags)> {
    const PTR_TO_ADDR: u64 = 13;
    let op = if code == PTR_TO_ADDR { CastOp::PtrToInt } else { decode_enum(CastOp::ALL, code, "cast operator")? };
    let flags = match op {
        _ if bits == 0 => Flags::empty(),
        CastOp::Trunc => decode_wrap_flags(bits),
        CastOp::ZExt => decode_flag_bit(bits, 0, Flags::NNEG),
        CastOp::UiToFp => decode_flag_bit(bits, 0, Flags::NNEG) | decode_fast_math_flags(bits >> 1),
        CastOp::SiToFp | CastOp::FpTrunc | CastOp::FpExt => decode_fast_math_flags(bits),
        _ => Flags::empty(),
    };
    Ok((op, flags))
}

#[inline(always)]
pub(super) fn decode_comparison(code: u64, bits: u64) -> Result<(Op, Flags)> {
    match code {
        0..16 => Ok((Op::FCmp(FloatPredicate::ALL[code as usize]), decode_fast_math_flags(bits))),
        32..42 => Ok((Op::ICmp(IntPredicate::ALL[code as usize - 32]), decode_flag_bit(bits, 0, Flags::SAMESIGN))),
        _ => Err(unknown_code_error("comparison predicate", code)),
    }
}

//! The functions of `cl_khr_extended_bit_ops`: one instruction if the target has it, and shifts otherwise.

use super::expander::{Arg, Expander};
use super::types::TypeSet;
use spirant_grammar::spirv::Op;
use spirant_ir::{BinOp, IntPredicate, Intrinsic, Result, Ty, Value};

pub(super) fn resolve_name(name: &str) -> Option<Op> {
    Some(match name {
        "bitfield_insert" => Op::BitFieldInsert,
        "bitfield_extract_signed" => Op::BitFieldSExtract,
        "bitfield_extract_unsigned" => Op::BitFieldUExtract,
        "bit_reverse" => Op::BitReverse,
        _ => return None,
    })
}

pub(super) fn expand_call(x: &mut Expander, op: Op, ty: Ty, mut args: &[Arg]) -> Result<Value> {
    if x.target.legality.bit_reverse {
        return x.build_core(op, ty, args);
    }
    x.check_result_type(ty, TypeSet::INTS)?;
    let [base] = x.take_args(&mut args)?;
    x.check_exact_type(base, ty)?;
    if op == Op::BitReverse {
        return x.expect_args::<0>(args).map(|_| x.intrinsic(Intrinsic::BitReverse, ty, &[base.value]));
    }
    let inserted = if op == Op::BitFieldInsert { Some(x.take_args::<1>(&mut args)?[0]) } else { None };
    let [offset, count] = x.expect_args(args)?.map(|amount| {
        x.check_type(amount, TypeSet::INTS.to_scalars())?;
        let lane = x.resize(amount.value, ty.scalar(), false);
        Ok::<_, spirant_ir::Error>(x.splat_scalar(lane, ty))
    });
    let (offset, count, width) = (offset?, count?, x.int(ty, ty.bits().into()));
    // For an empty field this is the full width. The shifts by it are then poison, and not selected.
    let outside_count = x.sub(width, count);
    let is_empty = x.icmp_imm(IntPredicate::Eq, count, 0);
    let Some(inserted) = inserted else {
        let above_count = x.sub(outside_count, offset);
        let left_aligned = x.shl(base.value, above_count);
        let shift = if op == Op::BitFieldSExtract { BinOp::AShr } else { BinOp::LShr };
        let (field, zero) = (x.binary(shift, left_aligned, outside_count), x.zero(ty));
        return Ok(x.select(is_empty, zero, field));
    };
    x.check_exact_type(inserted, ty)?;
    let ones = x.int(ty, -1);
    let low_mask = x.lshr(ones, outside_count);
    let (mask, shifted) = (x.shl(low_mask, offset), x.shl(inserted.value, offset));
    let difference = x.xor(base.value, shifted);
    let flipped = x.and(difference, mask);
    let merged = x.xor(base.value, flipped);
    Ok(x.select(is_empty, base.value, merged))
}

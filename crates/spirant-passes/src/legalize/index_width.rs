//! Implements `getelementptr` for a data layout whose index width is less than the pointer width: the offset wraps
//! within the low bits of the address, and the other bits are those of the base.
//!
//! SPIR-V computes addresses at full width. That gives the same low bits, so only the high bits need correction. An
//! `inbounds` offset cannot wrap, and needs none.

use crate::PassContext;
use bumpalo::Bump;
use spirant_ir::edit::Editor;
use spirant_ir::{BinOp, Body, Builder, CastOp, Cfg, Flags, Inst, Op, Pool, Result, Ty, Value};

/// Whether `inst` is a `getelementptr` that may wrap at a narrow index width.
fn requires_rewrite(inst: &Inst, pool: &Pool) -> bool {
    matches!(inst.op, Op::Gep { .. })
        && !inst.flags.contains(Flags::INBOUNDS)
        && pool.layout().high_address_mask(inst.ty.address_space()) != 0
}

/// The `index-width` pass.
pub(crate) fn wrap_narrow_indices<'a>(
    body: &Body<'a>,
    _: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    _: &PassContext,
) -> Result<Option<Body<'a>>> {
    let geps: Vec<_> = (0..body.insts.len()).filter(|&index| requires_rewrite(&body.insts[index], pool)).collect();
    if geps.is_empty() {
        return Ok(None);
    }
    let mut editor = Editor::new(body, pool, arena);
    for index in geps {
        let wrapped = editor.insert_before(Value::inst(index), |b| build_wrapped_gep(b, &body.insts[index]));
        editor.replace_instruction(Value::inst(index), wrapped);
    }
    let body = editor.finish();
    pool.check_budget(arena).map(|()| Some(body))
}

fn build_wrapped_gep(b: &mut Builder, gep: &Inst) -> Value {
    let mask = b.pool.layout().high_address_mask(gep.ty.address_space()).cast_signed();
    let unwrapped = b.inst(gep.op, gep.ty, gep.args);
    let base = if b.type_of(gep.args[0]) == gep.ty { gep.args[0] } else { b.splat(gep.args[0], gep.ty.lanes()) };
    let [expected, actual] = [base, unwrapped].map(|pointer| {
        let address = b.cast(CastOp::PtrToInt, pointer, gep.ty.with_scalar(b.address_type()));
        b.binary_imm(BinOp::And, address, mask)
    });
    let correction = b.sub(expected, actual);
    b.gep(Ty::I8, unwrapped, correction)
}

//! What the passes that expand builtins share: the walk, and operations on lanes.

use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, replace_operands, rewrite_body};
use bumpalo::Bump;
use spirant_ir::{Body, Builder, CastOp, Cfg, Inst, Pool, Result, Ty, Value};

/// Replaces each instruction that `is_selected` with the result of `expand`, which is ignored for a void instruction.
/// `expand` receives the instruction with its new operands, and the old instruction. Returns `None` if none is selected.
pub(super) fn expand_selected<'a>(
    (body, cfg): (&Body<'a>, &Cfg<'a>),
    pool: &mut Pool,
    arena: &'a Bump,
    is_selected: fn(&Inst) -> bool,
    expand: impl FnMut(&mut Builder, &Inst, &Inst) -> Result<Value>,
) -> Result<Option<Body<'a>>> {
    let is_required = body.insts.iter().any(is_selected);
    is_required.then(|| rewrite_body(body, cfg, pool, arena, &mut Expansion { is_selected, expand })).transpose()
}

struct Expansion<F> {
    is_selected: fn(&Inst) -> bool,
    expand: F,
}

impl<'a, F: FnMut(&mut Builder, &Inst, &Inst) -> Result<Value>> Rewriter<'a> for Expansion<F> {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, _: &Body, _: &mut Pool) -> Result<bool> {
        Ok((self.is_selected)(inst))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let updated = replace_operands(b.arena, inst, operands);
        let result = (self.expand)(b, &updated, inst)?;
        Ok(if inst.ty == Ty::VOID { &[] } else { alloc_part(b, result) })
    }
}

/// Returns the lanes of a vector, or the scalar itself.
pub(super) fn split_lanes(b: &mut Builder, value: Value) -> Vec<Value> {
    match b.type_of(value).lanes() {
        0 => vec![value],
        count => (0..count).map(|lane| b.extract(value, lane)).collect(),
    }
}

/// Returns a vector of `lanes`, or the only one as a scalar.
pub(super) fn join_lanes(b: &mut Builder, lanes: &[Value]) -> Value {
    match *lanes {
        [scalar] => scalar,
        _ => b.compose(b.type_of(lanes[0]).with_lanes(lanes.len() as u32), lanes),
    }
}

/// Applies `transform` to each lane of `value`.
pub(super) fn map_lanes(
    b: &mut Builder,
    value: Value,
    mut transform: impl FnMut(&mut Builder, Value) -> Value,
) -> Value {
    let lanes: Vec<_> = split_lanes(b, value).into_iter().map(|lane| transform(b, lane)).collect();
    join_lanes(b, &lanes)
}

/// Returns the bits of a scalar number, zero-extended to the integer type `ty`.
pub(super) fn extend_bits(b: &mut Builder, value: Value, ty: Ty) -> Value {
    if let Some(bits) = b.pool.as_bits(value) {
        return b.pool.bits(ty, bits);
    }
    let bits = b.cast(CastOp::Bitcast, value, Ty::int(b.type_of(value).bits()));
    b.resize(bits, ty, false)
}

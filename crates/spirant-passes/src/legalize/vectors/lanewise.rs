//! Applies a lanewise operation to each part.

use super::lanes::regroup_lanes;
use super::{Vectors, get_layout};
use crate::rewrite::Operand;
use spirant_ir::{Builder, Inst, Ty, Value};

/// Returns the parts of the result. A scalar operand is passed to every part.
pub(super) fn apply_lanewise(vectors: Vectors, b: &mut Builder, inst: &Inst, operands: &[Operand]) -> Vec<Value> {
    // The vectors have equal lengths, so their layouts differ only if some are scalarized.
    let types = operands.iter().map(|operand| operand.ty).chain([inst.ty]);
    let finest =
        types.filter(|ty| ty.is_vector()).map(|ty| get_layout(vectors, ty)).max_by_key(Vec::len).unwrap_or_default();
    let mut cut = |operand: &Operand| {
        if !operand.ty.is_vector() {
            return vec![operand.value(); finest.len()];
        }
        let types: Vec<Ty> = finest.iter().map(|part| part.with_scalar(operand.ty.scalar())).collect();
        regroup_lanes(b, operand.parts, &types)
    };
    let columns: Vec<_> = operands.iter().map(&mut cut).collect();
    let compute = |(index, part): (usize, &Ty)| {
        let args = b.arena.alloc_slice_fill_iter(columns.iter().map(|column| column[index]));
        b.push(inst.op, part.with_scalar(inst.ty.scalar()), inst.flags, args)
    };
    let results: Vec<_> = finest.iter().enumerate().map(compute).collect();
    regroup_lanes(b, &results, &get_layout(vectors, inst.ty))
}

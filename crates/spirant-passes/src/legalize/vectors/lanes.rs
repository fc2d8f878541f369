//! Moves lanes between parts. Lanes are extracted lazily, so an unchanged part costs no instruction, and constant lanes
//! give constant parts.

use super::{Vectors, get_layout};
use crate::legalize::split::{build_composite, is_literal_constant};
use crate::rewrite::Operand;
use spirant_ir::{BinOp, Builder, Constant, IntPredicate, Op, Ty, Value};

/// The source of one lane.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lane {
    Poison,
    Scalar(Value),
    Element(Value, u32),
}

impl Lane {
    fn source_vector(self) -> Option<Value> {
        if let Self::Element(vector, _) = self { Some(vector) } else { None }
    }

    fn is_constant(self, b: &Builder) -> bool {
        match self {
            Self::Poison => true,
            Self::Scalar(value) | Self::Element(value, _) => is_literal_constant(b.pool, value),
        }
    }

    fn materialize(self, b: &mut Builder, ty: Ty) -> Value {
        match self {
            Self::Poison => b.poison(ty),
            Self::Scalar(value) => value,
            Self::Element(vector, index) => b.extract(vector, index),
        }
    }
}

/// The lanes of all the parts, in order.
pub(super) fn collect_lanes(b: &Builder, parts: &[Value]) -> Vec<Lane> {
    let mut lanes = Vec::new();
    for &part in parts {
        let count = b.type_of(part).lanes();
        match b.pool.constant(part) {
            Some(Constant::Poison) => lanes.extend((0..count.max(1)).map(|_| Lane::Poison)),
            _ if count == 0 => lanes.push(Lane::Scalar(part)),
            _ => lanes.extend((0..count).map(|index| Lane::Element(part, index))),
        }
    }
    lanes
}

/// Builds values of `types` from consecutive `lanes`.
pub(super) fn assemble_parts(b: &mut Builder, mut lanes: &[Lane], types: &[Ty]) -> Vec<Value> {
    let next = |&ty: &Ty| {
        let taken;
        (taken, lanes) = lanes.split_at(ty.lanes().max(1) as usize);
        if ty.is_vector() { build_vector(b, taken, ty) } else { taken[0].materialize(b, ty) }
    };
    types.iter().map(next).collect()
}

/// The same lanes in parts of other lengths.
pub(super) fn regroup_lanes(b: &mut Builder, parts: &[Value], types: &[Ty]) -> Vec<Value> {
    if parts.iter().map(|&part| b.type_of(part)).eq(types.iter().copied()) {
        return parts.to_vec();
    }
    assemble_parts(b, &collect_lanes(b, parts), types)
}

/// Builds a vector with one shuffle of up to two sources, and inserts the remaining lanes.
fn build_vector(b: &mut Builder, lanes: &[Lane], ty: Ty) -> Value {
    if lanes.iter().all(|&lane| lane == Lane::Poison) {
        return b.poison(ty);
    }
    if lanes.iter().all(|lane| lane.is_constant(b)) {
        let members: Vec<_> = lanes.iter().map(|lane| lane.materialize(b, ty.scalar())).collect();
        return build_composite(b, ty, &members);
    }
    let mut sources = lanes.iter().filter_map(|lane| lane.source_vector());
    let first = sources.next();
    let second = first.and_then(|first| sources.find(|&other| other != first && b.type_of(other) == b.type_of(first)));
    let mut result = match first {
        Some(first) => shuffle_sources(b, lanes, first, second),
        None => b.poison(ty),
    };
    for (&lane, index) in lanes.iter().zip(0..) {
        let is_shuffled = lane.source_vector().is_some() && [first, second].contains(&lane.source_vector());
        if lane != Lane::Poison && !is_shuffled {
            let value = lane.materialize(b, ty.scalar());
            result = b.insert(result, value, index);
        }
    }
    result
}

/// A vector that has those of the lanes that come from `first` and `second`.
fn shuffle_sources(b: &mut Builder, lanes: &[Lane], first: Value, second: Option<Value>) -> Value {
    let source = b.type_of(first);
    let picks = lanes.iter().map(|&lane| match lane {
        Lane::Element(vector, index) if vector == first => Some(index),
        Lane::Element(vector, index) if Some(vector) == second => Some(source.lanes() + index),
        _ => None,
    });
    let in_place = |(pick, index): (Option<u32>, u32)| pick.is_none_or(|pick| pick == index);
    if source.lanes() as usize == lanes.len() && picks.clone().zip(0..).all(in_place) {
        return first;
    }
    b.shuffle(first, second.unwrap_or(first), picks.map(|pick| pick.unwrap_or(Value::POISON_LANE.index() as u32)))
}

/// `shufflevector`
pub(super) fn shuffle_parts(
    vectors: Vectors,
    b: &mut Builder,
    first: Operand,
    second: Operand,
    mask: &[Value],
) -> Vec<Value> {
    let sources = [collect_lanes(b, first.parts), collect_lanes(b, second.parts)].concat();
    let lanes: Vec<_> = mask.iter().map(|pick| sources.get(pick.index()).copied().unwrap_or(Lane::Poison)).collect();
    assemble_parts(b, &lanes, &get_layout(vectors, first.ty.with_lanes(mask.len() as u32)))
}

/// `extractelement`
pub(super) fn extract_element(b: &mut Builder, vector: Operand, index: Value) -> Value {
    let ty = vector.ty.scalar();
    if let Some(index) = get_constant_index(b, index) {
        return collect_lanes(b, vector.parts).get(index).unwrap_or(&Lane::Poison).materialize(b, ty);
    }
    let mut result = None;
    for_each_part(b, vector, index, |b, part, within, is_selected| {
        let lane = if b.type_of(part) == ty { part } else { b.inst(Op::ExtractElement, ty, &[part, within]) };
        result = Some(result.map_or(lane, |earlier| b.select(is_selected, lane, earlier)));
    });
    result.expect("a vector has a part")
}

/// `insertelement`
pub(super) fn insert_element(
    vectors: Vectors,
    b: &mut Builder,
    vector: Operand,
    element: Value,
    index: Value,
) -> Vec<Value> {
    if let Some(index) = get_constant_index(b, index) {
        let mut lanes = collect_lanes(b, vector.parts);
        if let Some(lane) = lanes.get_mut(index) {
            *lane = Lane::Scalar(element);
        }
        return assemble_parts(b, &lanes, &get_layout(vectors, vector.ty));
    }
    let mut parts = Vec::new();
    for_each_part(b, vector, index, |b, part, within, is_selected| {
        let ty = b.type_of(part);
        let changed = if ty.is_vector() { b.inst(Op::InsertElement, ty, &[part, element, within]) } else { element };
        parts.push(b.select(is_selected, changed, part));
    });
    parts
}

fn get_constant_index(b: &Builder, index: Value) -> Option<usize> {
    b.pool.as_bits(index).map(|index| usize::try_from(index).unwrap_or(usize::MAX))
}

/// Visits each part with `index` reduced to its range, and a condition for whether `index` selects that part.
fn for_each_part(
    b: &mut Builder,
    vector: Operand,
    index: Value,
    mut visit: impl FnMut(&mut Builder, Value, Value, Value),
) {
    // An index that is truncated here is out of range, so the result is poison.
    let index = b.resize(index, Ty::I32, false);
    let mut start = 0;
    for &part in vector.parts {
        // The length of a part is a power of two that divides its start.
        let lanes = i64::from(b.type_of(part).lanes().max(1));
        let within = b.binary_imm(BinOp::And, index, lanes - 1);
        let first = if lanes == 1 { index } else { b.binary_imm(BinOp::And, index, -lanes) };
        let is_selected = b.icmp_imm(IntPredicate::Eq, first, start);
        visit(b, part, within, is_selected);
        start += lanes;
    }
}

//! Bitcasts, loads and stores of vectors. Lane 0 is least significant, and there is no padding between lanes.

use super::lanes::regroup_lanes;
use super::{Vectors, get_layout, split_lanes};
use crate::rewrite::Operand;
use spirant_ir::{Align, BinOp, Builder, CastOp, Flags, Result, Ty, Value};

/// Whether the lanes have to be packed with shifts.
fn is_packed(ty: Ty) -> bool {
    ty.is_int() && !matches!(ty.bits(), 8 | 16 | 32 | 64)
}

fn get_lane_count(ty: Ty) -> u32 {
    ty.lanes().max(1)
}

/// `bitcast`
pub(super) fn bitcast_vector(vectors: Vectors, b: &mut Builder, value: Operand, to: Ty) -> Vec<Value> {
    // One lane of the wider type may need more narrow lanes than a vector has.
    let exceeds_lane_limit = value.ty.bits().max(to.bits()) > vectors.max_lanes * value.ty.bits().min(to.bits());
    let results = if value.ty.scalar() == to.scalar() {
        value.parts.to_vec()
    } else if is_packed(value.ty) || is_packed(to) || exceeds_lane_limit {
        let integers = extract_integer_lanes(b, value);
        let lanes = repack_bits(b, &integers, &vec![Ty::int(to.bits()); get_lane_count(to) as usize]);
        lanes.into_iter().map(|lane| b.cast(CastOp::Bitcast, lane, to.scalar())).collect()
    } else {
        bitcast_chunks(vectors, b, value, to)
    };
    regroup_lanes(b, &results, &get_layout(vectors, to))
}

/// Splits the operand and the result into chunks of equal size that SPIR-V can bitcast.
fn bitcast_chunks(vectors: Vectors, b: &mut Builder, value: Operand, to: Ty) -> Vec<Value> {
    let fewest = get_lane_count(value.ty).min(get_lane_count(to));
    let ratio = |ty| get_lane_count(ty) / fewest;
    let chunks = split_lanes(to, fewest, vectors.max_lanes / (ratio(value.ty) * ratio(to)));
    let side = |ty: Ty| {
        let lanes = chunks.iter().map(move |&chunk| get_lane_count(chunk) * ratio(ty));
        lanes.map(move |lanes| if lanes == 1 { ty.scalar() } else { ty.with_lanes(lanes) })
    };
    let sources = regroup_lanes(b, value.parts, &side(value.ty).collect::<Vec<_>>());
    sources.into_iter().zip(side(to)).map(|(source, ty)| b.cast(CastOp::Bitcast, source, ty)).collect()
}

fn extract_integer_lanes(b: &mut Builder, value: Operand) -> Vec<Value> {
    let lanes = regroup_lanes(b, value.parts, &vec![value.ty.scalar(); get_lane_count(value.ty) as usize]);
    lanes.into_iter().map(|lane| b.cast(CastOp::Bitcast, lane, Ty::int(value.ty.bits()))).collect()
}

/// Redistributes the bits of `sources` over integers of `types`, which have the same total width.
fn repack_bits(b: &mut Builder, sources: &[Value], types: &[Ty]) -> Vec<Value> {
    let (mut next, mut used) = (0, 0);
    let fill = |&ty: &Ty| {
        let (mut result, mut filled) = (None, 0);
        while filled < ty.bits() {
            let (source, width) = (sources[next], b.type_of(sources[next]).bits());
            let unused = shift_by_constant(b, BinOp::LShr, source, used);
            let resized = b.resize(unused, ty, false);
            let shifted = shift_by_constant(b, BinOp::Shl, resized, filled);
            result = Some(result.map_or(shifted, |lower| b.or(lower, shifted)));
            let taken = (width - used).min(ty.bits() - filled);
            filled += taken;
            (next, used) = if used + taken == width { (next + 1, 0) } else { (next, used + taken) };
        }
        result.expect("an integer has a bit")
    };
    types.iter().map(fill).collect()
}

fn shift_by_constant(b: &mut Builder, op: BinOp, value: Value, count: u32) -> Value {
    if count == 0 { value } else { b.binary_imm(op, value, count.into()) }
}

/// The types in which a vector is loaded and stored, one after another.
fn get_access_types(vectors: Vectors, b: &Builder, ty: Ty) -> Result<Vec<Ty>> {
    if !is_packed(ty) {
        return Ok(get_layout(vectors, ty));
    }
    let bits = ty.bits() * ty.lanes();
    // Each chunk takes an address, an access and at least one conversion.
    b.check_expansion(u64::from(3 * (bits / 64)))?;
    Ok((0..bits).step_by(64).map(|start| Ty::int((bits - start).min(64))).collect())
}

/// The address and alignment of each chunk.
fn compute_addresses(b: &mut Builder, chunks: &[Ty], base: Value, align: Align) -> Vec<(Value, Align)> {
    let mut end = 0;
    let compute_address = |&chunk: &Ty| {
        let offset = end;
        end += b.pool.store_size(chunk);
        (b.offset(base, offset), align.at_offset(offset))
    };
    chunks.iter().map(compute_address).collect()
}

/// `load`
pub(super) fn load_vector(
    vectors: Vectors,
    b: &mut Builder,
    ty: Ty,
    base: Value,
    align: Align,
    flags: Flags,
) -> Result<Vec<Value>> {
    let chunks = get_access_types(vectors, b, ty)?;
    let offsets = compute_addresses(b, &chunks, base, align).into_iter().zip(chunks);
    let mut loaded: Vec<_> = offsets.map(|((pointer, align), chunk)| b.load(chunk, pointer, align, flags)).collect();
    if is_packed(ty) {
        loaded = repack_bits(b, &loaded, &vec![ty.scalar(); ty.lanes() as usize]);
    }
    Ok(regroup_lanes(b, &loaded, &get_layout(vectors, ty)))
}

/// `store`
pub(super) fn store_vector(
    vectors: Vectors,
    b: &mut Builder,
    value: Operand,
    base: Value,
    align: Align,
    flags: Flags,
) -> Result<()> {
    let chunks = get_access_types(vectors, b, value.ty)?;
    let stored = if is_packed(value.ty) {
        let lanes = extract_integer_lanes(b, value);
        repack_bits(b, &lanes, &chunks)
    } else {
        value.parts.to_vec()
    };
    for ((pointer, align), chunk) in compute_addresses(b, &chunks, base, align).into_iter().zip(stored) {
        b.store(chunk, pointer, align, flags);
    }
    Ok(())
}

//! Legalizes vectors. Afterwards each has 2, 3, 4, 8 or 16 lanes of a float or of `i1`, `i8`, `i16`, `i32` or `i64`, no
//! vector of `i1` is loaded or stored, and every bitcast is valid in SPIR-V.
//!
//! Vulkan has at most 4 lanes.
//!
//! A vector of another length is split into vectors of 16, 8, 4 and 2 lanes and a scalar, longest first. A vector of
//! pointers or illegal integers is scalarized. No padding lane is added, so none can divide by zero or access memory.

mod bits;
mod lanes;
mod lanewise;

use super::split::{Representation, build_composite};
use crate::rewrite::Operand;
use lanes::{assemble_parts, collect_lanes, regroup_lanes};
use spirant_ir::{Body, Builder, CastOp, Inst, Op, Pool, Result, Ty, TypeFlags, Value, bail};

#[derive(Clone, Copy)]
pub(super) struct Vectors {
    max_lanes: u32,
}

impl Vectors {
    pub fn new(target: &crate::Target) -> Self {
        Self { max_lanes: if target.legality.short_vectors_only { 4 } else { 16 } }
    }

    /// Whether the target has vectors of this many lanes.
    pub fn is_legal_length(self, lanes: u32) -> bool {
        matches!(lanes, 2 | 3 | 4 | 8 | 16) && lanes <= self.max_lanes
    }
}

/// Whether SPIR-V has vectors of the scalar of this type.
fn has_legal_lanes(ty: Ty) -> bool {
    ty.is_float() || matches!(ty.bits(), 1 | 8 | 16 | 32 | 64)
}

/// Whether an instruction on legal types needs the lanes of a vector bit-packed, which SPIR-V cannot do.
#[inline(always)]
pub(super) fn requires_bit_packing(inst: &Inst, body: &Body, pool: &Pool) -> bool {
    let is_mask = |ty: Ty| ty.is_bool() && ty.is_vector();
    match inst.op {
        Op::Load { .. } => is_mask(inst.ty),
        Op::Store { .. } => is_mask(body.type_of(pool, inst.args[0])),
        Op::Cast(CastOp::Bitcast) => {
            let types = [body.type_of(pool, inst.args[0]), inst.ty];
            let is_irregular = |ty: &Ty| ty.lanes() == 3 || !has_legal_lanes(*ty);
            types.iter().any(|ty| ty.is_bool())
                || types[0].lanes() != types[1].lanes() && types.iter().any(is_irregular)
        }
        _ => false,
    }
}

/// Splits `lanes` lanes of the element type of `ty` into vectors of power-of-two length up to `longest`, and a scalar.
fn split_lanes(ty: Ty, mut lanes: u32, longest: u32) -> Vec<Ty> {
    let next = || {
        let taken = 1 << lanes.min(longest).checked_ilog2()?;
        lanes -= taken;
        Some(if taken == 1 { ty.scalar() } else { ty.with_lanes(taken) })
    };
    std::iter::from_fn(next).collect()
}

/// The types of the parts of any value.
fn get_layout(vectors: Vectors, ty: Ty) -> Vec<Ty> {
    if !vectors.is_illegal(ty) {
        return vec![ty];
    }
    split_lanes(ty, ty.lanes(), if has_legal_lanes(ty) { vectors.max_lanes } else { 1 })
}

/// The ABI type of a vector, or its elements if the ABI type is an array.
fn get_abi_chunks(vectors: Vectors, ty: Ty) -> Vec<Ty> {
    let lanes = ty.lanes();
    if lanes == 1 || !has_legal_lanes(ty) {
        return get_layout(vectors, ty);
    }
    vec![ty.with_lanes(lanes.next_power_of_two().min(vectors.max_lanes)); lanes.div_ceil(vectors.max_lanes) as usize]
}

impl Representation for Vectors {
    #[inline]
    fn may_be_illegal(self, flags: TypeFlags) -> bool {
        flags.contains(TypeFlags::ILLEGAL_VECTOR)
            || flags.contains(TypeFlags::VECTOR) && (flags.contains(TypeFlags::ILLEGAL_INT) || self.max_lanes < 16)
    }

    #[inline]
    fn is_illegal(self, ty: Ty) -> bool {
        ty.is_vector() && !(self.is_legal_length(ty.lanes()) && has_legal_lanes(ty))
    }

    fn requires_rewrite(self, inst: &Inst, body: &Body, pool: &Pool) -> bool {
        requires_bit_packing(inst, body, pool)
    }

    fn get_part_types(self, ty: Ty) -> Vec<Ty> {
        get_layout(self, ty)
    }

    fn get_packed_type(self, pool: &mut Pool, ty: Ty) -> Result<Ty> {
        match get_abi_chunks(self, ty)[..] {
            [only] => Ok(only),
            ref chunks => pool.array(chunks[0], chunks.len() as u64),
        }
    }

    fn split_constant(self, b: &mut Builder, constant: Value) -> Vec<Value> {
        regroup_lanes(b, &[constant], &get_layout(self, b.type_of(constant)))
    }

    fn pack_parts(self, b: &mut Builder, value: Operand, abi_type: Ty) -> Value {
        let (chunks, mut lanes) = (get_abi_chunks(self, value.ty), collect_lanes(b, value.parts));
        let zero = b.zero(value.ty.scalar());
        lanes.resize(chunks.len() * chunks[0].lanes().max(1) as usize, lanes::Lane::Scalar(zero));
        match assemble_parts(b, &lanes, &chunks)[..] {
            [only] => only,
            ref chunks => build_composite(b, abi_type, chunks),
        }
    }

    fn unpack_parts(self, b: &mut Builder, packed: Value, ty: Ty) -> Vec<Value> {
        let chunks = match get_abi_chunks(self, ty).len() as u32 {
            1 => vec![packed],
            count => (0..count).map(|index| b.extract(packed, index)).collect(),
        };
        regroup_lanes(b, &chunks, &get_layout(self, ty))
    }

    fn legalize_operation(self, b: &mut Builder, inst: &Inst, operands: &[Operand]) -> Result<Vec<Value>> {
        Ok(match inst.op {
            Op::ExtractElement => vec![lanes::extract_element(b, operands[0], operands[1].value())],
            Op::InsertElement => lanes::insert_element(self, b, operands[0], operands[1].value(), operands[2].value()),
            Op::ShuffleVector => lanes::shuffle_parts(self, b, operands[0], operands[1], &inst.args[2..]),
            Op::Cast(CastOp::Bitcast) => bits::bitcast_vector(self, b, operands[0], inst.ty),
            Op::Load { align, atomic: None } => {
                bits::load_vector(self, b, inst.ty, operands[0].value(), align, inst.flags)?
            }
            Op::Store { align, atomic: None } => {
                bits::store_vector(self, b, operands[0], operands[1].value(), align, inst.flags)?;
                Vec::new()
            }
            Op::Load { .. } | Op::Store { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. } => {
                bail!(Unsupported, "{:?} is unsupported for an illegal vector type", inst.op)
            }
            _ if !inst.ty.is_vector() => {
                bail!(Unsupported, "{:?} has a vector operand of an illegal type and is not lanewise", inst.op)
            }
            _ => lanewise::apply_lanewise(self, b, inst, operands),
        })
    }
}

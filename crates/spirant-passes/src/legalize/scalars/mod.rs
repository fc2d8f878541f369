//! Removes `bfloat` and the integers of other widths than 1, 8, 16, 32 and 64, unless the target has them.
//!
//! An illegal integer is represented by *limbs*, least significant first: one of the next legal width, or several
//! `i64`. The excess bits of the last limb are unspecified, and are extended by the operations that read them. A
//! `bfloat` is represented by an `i16`.

mod arithmetic;
mod limb;
mod memory;
mod shifts;

use super::split::{Representation, build_composite};
use super::vectors::Vectors;
use crate::Target;
use crate::rewrite::Operand;
use limb::extend_limbs;
use spirant_ir::{BinOp, Builder, CastOp, Constant, Inst, Op, Pool, Result, Ty, TyKind, TypeFlags, Value, bail, print};

/// The optional scalar types that are legal.
#[derive(Clone, Copy)]
pub(super) struct Scalars {
    /// Whether integers of every width up to 64 are legal.
    has_arbitrary_widths: bool,
    pub has_bfloat: bool,
    vectors: Vectors,
}

impl Scalars {
    pub fn new(target: &Target) -> Self {
        Self {
            has_arbitrary_widths: target.legality.arbitrary_width_integers,
            has_bfloat: target.legality.bfloat,
            vectors: Vectors::new(target),
        }
    }

    /// Whether the lane type of `ty` maps to `OpTypeInt`.
    #[inline]
    pub fn is_legal_integer(self, ty: Ty) -> bool {
        matches!(ty.bits(), 8 | 16 | 32 | 64) || self.has_arbitrary_widths && (2..64).contains(&ty.bits())
    }

    /// `trunc`, `zext` or `sext`.
    fn resize_limbs(self, b: &mut Builder, value: Operand, to: Ty, signed: bool) -> Vec<Value> {
        let types = self.get_part_types(to);
        let limbs = if to.bits() > value.ty.bits() { extend_limbs(b, value, signed) } else { value.parts.to_vec() };
        let mut limbs: Vec<_> =
            limbs.iter().zip(&types).map(|(&limb, &ty)| limb::fold_resize(b, limb, ty, signed)).collect();
        if limbs.len() < types.len() {
            let extension_limb = limb::build_extension_limb(b, &limbs, signed);
            limbs.resize(types.len(), extension_limb);
        }
        limbs
    }

    /// Copies `inst` with its legal type. Each operand must have one part.
    fn copy_with_legal_type(self, b: &mut Builder, inst: &Inst, operands: &[Operand]) -> Vec<Value> {
        let args = b.arena.alloc_slice_fill_iter(operands.iter().map(Operand::value));
        vec![b.push(inst.op, self.get_part_types(inst.ty)[0], inst.flags, args)]
    }
}

impl Representation for Scalars {
    #[inline]
    fn may_be_illegal(self, flags: TypeFlags) -> bool {
        flags.contains(TypeFlags::ILLEGAL_INT) || flags.contains(TypeFlags::BFLOAT) && !self.has_bfloat
    }

    #[inline]
    fn is_illegal(self, ty: Ty) -> bool {
        match ty.kind() {
            TyKind::Int => !ty.is_bool() && !self.is_legal_integer(ty),
            kind => kind == TyKind::BFloat && !self.has_bfloat,
        }
    }

    fn get_part_types(self, ty: Ty) -> Vec<Ty> {
        if !self.is_illegal(ty) {
            return vec![ty];
        }
        let limb = Ty::int(ty.bits().next_power_of_two().clamp(8, 64));
        vec![ty.with_scalar(limb); ty.bits().div_ceil(64) as usize]
    }

    fn get_packed_type(self, pool: &mut Pool, ty: Ty) -> Result<Ty> {
        match ty.bits().div_ceil(64) {
            1 => Ok(self.get_part_types(ty)[0]),
            limbs if self.vectors.is_legal_length(limbs) => Ok(Ty::I64.with_lanes(limbs)),
            limbs => pool.array(Ty::I64, limbs.into()),
        }
    }

    fn split_constant(self, b: &mut Builder, constant: Value) -> Vec<Value> {
        let ty = b.type_of(constant);
        let types = self.get_part_types(ty);
        let mut words = match b.pool.constant(constant) {
            Some(Constant::Bits(bits)) => vec![bits],
            Some(Constant::Wide(words)) => words.to_vec(),
            _ => {
                let bits = |b: &Builder, lane: u32| b.pool.element_bits(constant, lane.into()).unwrap_or(0);
                let lanes: Vec<_> = (0..ty.lanes()).map(|lane| b.pool.bits(Ty::I16, bits(b, lane))).collect();
                return vec![build_composite(b, types[0], &lanes)];
            }
        };
        words.resize(types.len(), 0);
        types.into_iter().zip(words).map(|(ty, word)| b.pool.bits(ty, word)).collect()
    }

    fn pack_parts(self, b: &mut Builder, value: Operand, abi_type: Ty) -> Value {
        match extend_limbs(b, value, false)[..] {
            [only] => only,
            ref limbs => build_composite(b, abi_type, limbs),
        }
    }

    fn unpack_parts(self, b: &mut Builder, packed: Value, ty: Ty) -> Vec<Value> {
        match ty.bits().div_ceil(64) {
            1 => vec![packed],
            limbs => (0..limbs).map(|index| b.extract(packed, index)).collect(),
        }
    }

    fn legalize_operation(self, b: &mut Builder, inst: &Inst, operands: &[Operand]) -> Result<Vec<Value>> {
        let is_bfloat = |ty: Ty| ty.kind() == TyKind::BFloat;
        let first = operands[0];
        Ok(match inst.op {
            Op::Binary(op @ (BinOp::Shl | BinOp::LShr | BinOp::AShr)) => shifts::shift_limbs(b, op, first, operands[1]),
            Op::Binary(op) => arithmetic::build_binary(b, op, first, operands[1]),
            Op::ICmp(predicate) => vec![arithmetic::compare_limbs(b, predicate, first, operands[1])],
            Op::Cast(CastOp::Bitcast) if first.ty == inst.ty => first.parts.to_vec(),
            Op::Cast(CastOp::Bitcast) => vec![b.cast(CastOp::Bitcast, first.value(), self.get_part_types(inst.ty)[0])],
            Op::Cast(op) => self.resize_limbs(b, first, inst.ty, op == CastOp::SExt),
            Op::Select => {
                let pairs = operands[1].parts.iter().zip(operands[2].parts);
                pairs.map(|(&if_true, &if_false)| b.select(first.value(), if_true, if_false)).collect()
            }
            Op::Copy => first.parts.iter().map(|&part| b.inst(inst.op, b.type_of(part), &[part])).collect(),
            Op::Switch => {
                let args = b.arena.alloc_slice_fill_iter(operands.iter().map(Operand::value));
                args[0] = extend_limbs(b, first, false)[0];
                vec![b.push(inst.op, inst.ty, inst.flags, args)]
            }
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => self.copy_with_legal_type(b, inst, operands),
            Op::Load { .. } | Op::Store { .. } if is_bfloat(inst.ty) || is_bfloat(first.ty) => {
                self.copy_with_legal_type(b, inst, operands)
            }
            Op::Load { align, atomic: None } => {
                let access = memory::MemoryAccess { base: first.value(), align, flags: inst.flags };
                access.load(b, inst.ty, &self.get_part_types(inst.ty))
            }
            Op::Store { align, atomic: None } => {
                memory::MemoryAccess { base: operands[1].value(), align, flags: inst.flags }.store(b, first);
                Vec::new()
            }
            Op::Intrinsic { id, .. } => {
                bail!(Unsupported, "llvm.{} is unsupported for {}", id.name(), print::ty(b.pool, first.ty))
            }
            _ => bail!(Unsupported, "an operand or result type of {:?} is illegal in SPIR-V", inst.op),
        })
    }
}

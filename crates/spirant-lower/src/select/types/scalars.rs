//! Scalar and splat constants, which array types need for their lengths.

use crate::select::types::TypeLowering;
use spirant_emit::Id;
use spirant_emit::spirv::Op;
use spirant_ir::{Result, Ty};

/// Returns the bits of a lane of `ty` that has the value `number`, which is 1 or -1.
pub fn encode_unit(ty: Ty, number: f32) -> u64 {
    match ty.scalar() {
        Ty::HALF => half::f16::from_f32(number).to_bits().into(),
        Ty::BFLOAT => half::bf16::from_f32(number).to_bits().into(),
        Ty::FLOAT => number.to_bits().into(),
        Ty::DOUBLE => f64::from(number).to_bits(),
        _ => number as i64 as u64,
    }
}

impl<'s, 'm> TypeLowering<'s, 'm> {
    /// An integer, float or `i1` with these bits, or a vector with them in every lane.
    pub fn get_number(&mut self, ty: Ty, bits: u64) -> Result<Id> {
        let key = (ty, bits & (u64::MAX >> 64u32.saturating_sub(ty.bits().max(1))));
        match self.type_cache.numbers.get(key) {
            Some(id) => Ok(id),
            None => self.declare_number(key.0, key.1).inspect(|&id| self.type_cache.numbers.insert(key, id)),
        }
    }

    pub fn declare_number(&mut self, ty: Ty, bits: u64) -> Result<Id> {
        let type_id = self.get_value_type(ty)?;
        Ok(if ty.is_vector() && bits != 0 {
            let lane = self.get_number(ty.scalar(), bits)?;
            self.declare_composite(type_id, &[lane; 16][..(ty.lanes() as usize).min(16)])
        } else if ty.is_vector() || ty.bits() == 0 {
            self.declare_null(type_id)
        } else if ty == Ty::I1 {
            self.out.declare(if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, Some(type_id), |_| {})
        } else {
            self.out.declare(Op::Constant, Some(type_id), |o| {
                o.word(bits as u32);
                if ty.bits() > 32 {
                    o.word((bits >> 32) as u32);
                }
            })
        })
    }

    pub fn declare_null(&mut self, ty: Id) -> Id {
        self.out.declare(Op::ConstantNull, Some(ty), |_| {})
    }

    pub fn declare_composite(&mut self, ty: Id, members: &[Id]) -> Id {
        self.out.declare(Op::ConstantComposite, Some(ty), |o| _ = o.ids(members))
    }

    pub fn declare_undefined(&mut self, ty: Id) -> Id {
        self.out.declare(Op::Undef, Some(ty), |_| {})
    }
}

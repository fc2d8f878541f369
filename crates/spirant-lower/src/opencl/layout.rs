//! The memory form of a type. Kernel SPIR-V has no member offsets, so where its natural layout would differ from
//! LLVM's, a struct is packed and has explicit padding.

use crate::context::EmitContext;
use spirant_ir::{Result, Ty, TypeFlags, bail, print};

/// A member of a struct's memory form.
#[derive(Clone, Copy)]
pub enum StructField {
    /// LLVM's member with this index.
    Member(u64),
    /// An array of bytes.
    Padding(Ty),
}

impl EmitContext<'_, '_> {
    /// Whether the memory form has the members of `ty`, so that an access chain can use LLVM's indices.
    pub fn has_natural_layout(&self, ty: Ty) -> bool {
        const IRREGULAR: TypeFlags = TypeFlags::ILLEGAL_INT
            .union(TypeFlags::ILLEGAL_VECTOR)
            .union(TypeFlags::EMPTY)
            .union(TypeFlags::NON_NATURAL_LAYOUT);
        if ty.is_legal_primitive() {
            return true;
        }
        let flags = self.pool.type_flags(ty);
        !flags.intersects(IRREGULAR) && !flags.contains(TypeFlags::BOOL | TypeFlags::VECTOR)
    }

    /// Returns the type of the same size that replaces a scalar or vector which SPIR-V cannot store.
    pub fn get_storage_type(&mut self, ty: Ty) -> Result<Option<Ty>> {
        let (flags, size) = (self.pool.type_flags(ty), self.pool.alloc_size(ty));
        if flags.contains(TypeFlags::BFLOAT) && !self.session.target.legality.bfloat {
            return Ok(Some(ty.with_scalar(Ty::I16)));
        }
        let has_legal_lanes = !flags.intersects(TypeFlags::BOOL | TypeFlags::ILLEGAL_INT) && ty.bits() <= 64;
        if has_legal_lanes && !flags.contains(TypeFlags::ILLEGAL_VECTOR) {
            let expected = self.pool.store_size(ty).next_power_of_two();
            if ty.is_primitive() && size != expected {
                bail!(Target, "data layout: expected size {expected} for `{}`, found {size}", print::ty(self.pool, ty));
            }
            return Ok(None);
        }
        Ok(Some(match size {
            _ if has_legal_lanes => self.pool.array(ty.scalar(), size / self.pool.alloc_size(ty.scalar()))?,
            1 | 2 | 4 | 8 => Ty::int(8 * size as u32),
            _ => self.pool.array(Ty::I8, size)?,
        }))
    }

    /// Returns the members of the memory form of a struct.
    pub fn get_struct_fields(&mut self, ty: Ty) -> Result<Vec<StructField>> {
        let count = self.pool.member_count(ty);
        if self.has_natural_layout(ty) {
            return Ok((0..count).map(StructField::Member).collect());
        }
        let (mut fields, mut end) = (Vec::new(), 0);
        for index in 0..=count {
            let member = self.pool.member(ty, index);
            let offset = if member.is_some() { self.pool.member_offset(ty, index) } else { self.pool.alloc_size(ty) };
            if offset > end {
                fields.push(StructField::Padding(self.pool.array(Ty::I8, offset - end)?));
            }
            let size = member.map_or(0, |member| self.pool.alloc_size(member));
            if size > 0 {
                fields.push(StructField::Member(index));
            }
            end = offset + size;
        }
        Ok(fields)
    }
}

//! The rules for addresses, memory accesses and atomics. Each returns the expected result type.

use super::{Checker, Indexed};
use crate::Ordering::{self, AcqRel, Acquire, Monotonic, Release, Unordered};
use crate::{Atomic, Compound, Result, RmwOp, Ty, Value, bail};

impl Checker<'_> {
    #[inline(always)]
    pub(super) fn check_alloca(&self, allocated: Ty, count: Value, ty: Ty) -> Result<Ty> {
        self.check_sized("allocated type", allocated)?;
        self.check_integer("element count", count)?;
        self.check_pointer("result", ty)
    }

    #[inline(always)]
    pub(super) fn check_load(&self, ty: Ty, pointer: Value, atomic: Option<Atomic>) -> Result<Ty> {
        if let Some(atomic) = atomic {
            reject_orderings("atomic load", atomic.ordering, &[Release, AcqRel])?;
            self.check_atomic_size(ty)?;
        }
        self.check_access(ty, pointer)
    }

    #[inline(always)]
    pub(super) fn check_store(&self, value: Value, pointer: Value, atomic: Option<Atomic>) -> Result<Ty> {
        let ty = self.type_of(value);
        if let Some(atomic) = atomic {
            reject_orderings("atomic store", atomic.ordering, &[Acquire, AcqRel])?;
            self.check_atomic_size(ty)?;
        }
        self.check_access(ty, pointer).map(|_| Ty::VOID)
    }

    #[inline(always)]
    fn check_access(&self, ty: Ty, pointer: Value) -> Result<Ty> {
        self.check_pointer("address", self.type_of(pointer))?;
        self.check_sized("accessed type", ty)
    }

    pub(super) fn check_gep(&self, source: Ty, base: Value, indices: &[Value]) -> Result<Ty> {
        let mut result = self.type_of(base);
        self.check_type_class("base", result, result.is_ptr(), "a pointer or a vector of pointers")?;
        let mut indexed = if indices.is_empty() { source } else { self.check_sized("source element type", source)? };
        for (position, &index) in indices.iter().enumerate() {
            let (subject, ty) = (Indexed("index", position), self.type_of(index));
            self.check_type_class(subject, ty, ty.is_int(), "an integer or a vector of integers")?;
            if ty.is_vector() {
                let has_same_lanes = !result.is_vector() || result.lanes() == ty.lanes();
                self.check_type_class(
                    subject,
                    ty,
                    has_same_lanes,
                    "a scalar, or a vector with the lane count of the other operands",
                )?;
                result = ty.with_scalar(result);
            }
            if position > 0 {
                indexed = self.check_gep_index(indexed, subject, index)?;
            }
        }
        Ok(result)
    }

    fn check_gep_index(&self, ty: Ty, subject: Indexed, index: Value) -> Result<Ty> {
        match self.pool.compound(ty) {
            Some(Compound::Array { element, .. }) => Ok(element),
            Some(Compound::Struct { .. }) => match self.pool.as_uniform_bits(index) {
                Some(member) if self.type_of(index).scalar() == Ty::I32 => self.check_member_index(ty, member),
                _ => {
                    bail!(Invalid, "{subject}: expected a constant i32 to select a member of {}", self.display_type(ty))
                }
            },
            _ if ty.is_vector() => Ok(ty.scalar()),
            _ => bail!(
                Invalid,
                "{subject}: expected an array, struct or vector to index, found {}",
                self.display_type(ty)
            ),
        }
    }

    pub(super) fn check_atomic_rmw(&self, op: RmwOp, atomic: Atomic, pointer: Value, value: Value) -> Result<Ty> {
        use RmwOp::*;
        reject_orderings("atomicrmw", atomic.ordering, &[Unordered])?;
        let ty = self.type_of(value);
        let (is_valid, expected) = match op {
            Xchg => (ty.is_primitive(), "an integer, a float or a pointer"),
            FAdd | FSub | FMax | FMin | FMaximum | FMinimum | FMaximumNum | FMinimumNum => {
                (ty.is_float(), "a float or a vector of floats")
            }
            _ => (ty.is_int(), "an integer or a vector of integers"),
        };
        self.check_type_class("operand 2", ty, is_valid, expected)?;
        self.check_atomic_size(ty)?;
        self.check_access(ty, pointer)
    }

    pub(super) fn check_compare_exchange(&self, orderings: [Ordering; 2], args: [Value; 3], result: Ty) -> Result<Ty> {
        let ([success, failure], [pointer, expected, new]) = (orderings, args);
        reject_orderings("cmpxchg success", success, &[Unordered])?;
        reject_orderings("cmpxchg failure", failure, &[Unordered, Release, AcqRel])?;
        let ty = self.type_of(expected);
        let is_valid = (ty.is_int() || self.is_address(ty)) && !ty.is_vector();
        self.check_type_class("expected value", ty, is_valid, "an integer or a pointer")?;
        self.check_type("new value", self.type_of(new), ty)?;
        self.check_atomic_size(ty)?;
        self.check_access(ty, pointer)?;
        let is_valid = self.struct_members(result) == Some(&[ty, Ty::I1]);
        self.check_type_class("result", result, is_valid, "a struct of the old value and an i1")
    }

    pub(super) fn check_fence(&self, atomic: Atomic) -> Result<Ty> {
        reject_orderings("fence", atomic.ordering, &[Unordered, Monotonic]).map(|()| Ty::VOID)
    }

    fn check_atomic_size(&self, ty: Ty) -> Result<Ty> {
        let bits = if ty.is_primitive() { self.pool.layout().bits(ty) } else { 0 };
        let is_valid = bits >= 8 && bits.is_power_of_two() || self.is_handle(ty);
        self.check_type_class("atomic value", ty, is_valid, "a number or pointer whose size in bytes is a power of two")
    }
}

fn reject_orderings(subject: &str, ordering: Ordering, rejected: &[Ordering]) -> Result<()> {
    if rejected.contains(&ordering) {
        bail!(Invalid, "{subject}: ordering `{}` is invalid", ordering.name());
    }
    Ok(())
}

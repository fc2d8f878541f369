//! The storage class of each address space, and the casts between storage classes.

use crate::context::EmitContext;
use spirant_emit::spirv::{Op, StorageClass};
use spirant_ir::{Error, ProgramFeatures, Result, Ty, bail};

/// Whether a generic pointer can address `class`.
fn is_within_generic(class: StorageClass) -> bool {
    matches!(class, StorageClass::Function | StorageClass::Workgroup | StorageClass::CrossWorkgroup)
}

/// Returns the casts from one storage class to another, each with the class of its result.
pub fn get_class_casts(from: StorageClass, to: StorageClass) -> Result<[Option<(Op, StorageClass)>; 2]> {
    use StorageClass::{CodeSectionINTEL, CrossWorkgroup, Function, Generic, UniformConstant, Workgroup};
    let converts_to_generic = |class| class == Generic || class == CodeSectionINTEL || is_within_generic(class);
    match (from, to) {
        (UniformConstant | CrossWorkgroup | Workgroup, Function) => {
            Err(Error::restart(ProgramFeatures::GENERIC_POINTERS))
        }
        (UniformConstant, Generic | CrossWorkgroup) | (Generic | CrossWorkgroup, UniformConstant) => {
            Err(Error::restart(ProgramFeatures::GLOBAL_CONSTANTS))
        }
        _ if converts_to_generic(from) && converts_to_generic(to) => Ok([
            (from != Generic).then_some((Op::PtrCastToGeneric, Generic)),
            (to != Generic).then_some((Op::GenericCastToPtr, to)),
        ]),
        _ => bail!(Unsupported, "SPIR-V has no pointer cast from storage class {from:?} to {to:?}"),
    }
}

impl EmitContext<'_, '_> {
    /// Returns the storage class of a pointer type.
    #[inline]
    pub fn get_storage_class(&self, ty: Ty) -> Result<StorageClass> {
        Ok(match ty.address_space() {
            0 if self.session.has_generic_pointers() => StorageClass::Generic,
            0 => StorageClass::Function,
            // 5 and 6 are device and host USM, which are parts of global memory.
            1 | 5 | 6 => StorageClass::CrossWorkgroup,
            2 if self.session.features.contains(ProgramFeatures::GLOBAL_CONSTANTS) => StorageClass::CrossWorkgroup,
            2 => StorageClass::UniformConstant,
            3 => StorageClass::Workgroup,
            4 => StorageClass::Generic,
            7 => StorageClass::Input,
            9 if self.session.target.legality.function_pointers => StorageClass::CodeSectionINTEL,
            9 => StorageClass::Function,
            space => bail!(Unsupported, "address space {space} has no storage class in kernel SPIR-V"),
        })
    }
}

/// Whether nothing may write to a storage class, and no atomic instruction may read it.
pub fn is_read_only(class: StorageClass) -> bool {
    matches!(class, StorageClass::UniformConstant | StorageClass::Input | StorageClass::CodeSectionINTEL)
}

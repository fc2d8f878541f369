//! SPIR-V types for LLVM's, in two forms.
//!
//! The value form holds a legal type in a register. The memory form of any sized type has LLVM's size and offsets.

pub mod cache;
pub mod function_headers;
pub mod scalars;
pub mod signatures;
pub mod target_types;

use crate::context::EmitContext;
use crate::host_interface::FLOAT_CONTROLS;
use crate::opencl::layout::StructField;
use crate::select::types::cache::DirectMappedCache;
use crate::select::types::signatures::{Param, Signature};
use hashbrown::HashMap;
use spirant_emit::Id;
use spirant_emit::spirv::{Capability, Decoration, FPEncoding, Op, StorageClass};
use spirant_ir::{Compound, Result, Ty, TyKind, bail, print};

/// The types, numbers and parameter lists that the fragment has declared.
#[derive(Default)]
pub struct TypeCache {
    /// By [`get_type_key`].
    types: HashMap<u64, Id>,
    recent_types: DirectMappedCache<u64>,
    /// Scalars and splats, by type and bits.
    numbers: DirectMappedCache<(Ty, u64)>,
    params: Vec<Param>,
}

impl TypeCache {
    pub fn clear(&mut self) {
        let Self { types, recent_types, numbers, params } = self;
        types.clear();
        recent_types.clear();
        numbers.clear();
        params.clear();
    }
}

/// Declares types.
pub struct TypeLowering<'s, 'm> {
    pub context: EmitContext<'s, 'm>,
    type_cache: &'s mut TypeCache,
}

impl<'s, 'm> std::ops::Deref for TypeLowering<'s, 'm> {
    type Target = EmitContext<'s, 'm>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.context
    }
}

impl std::ops::DerefMut for TypeLowering<'_, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.context
    }
}

/// `form` is [`VALUE`], [`MEMORY`], or the storage class of a pointer to the memory form.
#[inline(always)]
fn get_type_key(ty: Ty, form: u32) -> u64 {
    // Inverting `form` makes the key of a value form the handle itself.
    u64::from(!form) << 32 | u64::from(ty.to_bits())
}

const VALUE: u32 = u32::MAX;
const MEMORY: u32 = u32::MAX - 1;

impl<'s, 'm> TypeLowering<'s, 'm> {
    pub fn new(context: EmitContext<'s, 'm>, type_cache: &'s mut TypeCache) -> Self {
        Self { context, type_cache }
    }

    /// The parameters of a signature.
    #[inline]
    pub fn get_params(&self, signature: &Signature) -> &[Param] {
        &self.type_cache.params[signature.params.clone()]
    }

    // Without optimization, each inlined copy enlarges the frames of the recursion over nested types.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_cached_type(&mut self, ty: Ty, form: u32) -> Result<Id> {
        self.type_cache.recent_types.get(get_type_key(ty, form)).map_or_else(|| self.look_up_type(ty, form), Ok)
    }

    #[inline(never)]
    fn look_up_type(&mut self, ty: Ty, form: u32) -> Result<Id> {
        let key = get_type_key(ty, form);
        let id = match self.type_cache.types.get(&key) {
            Some(&id) => id,
            None => self.declare_type(ty, form)?,
        };
        self.type_cache.recent_types.insert(key, id);
        Ok(id)
    }

    /// The value form of a legal type. A pointer points to `i8`.
    #[inline(always)]
    pub fn get_value_type(&mut self, ty: Ty) -> Result<Id> {
        self.get_cached_type(ty, VALUE)
    }

    /// The memory form of any type.
    pub fn get_memory_type(&mut self, ty: Ty) -> Result<Id> {
        self.get_cached_type(ty, MEMORY)
    }

    /// The type of a pointer to the memory form of `pointee`.
    #[inline]
    pub fn get_pointer_type(&mut self, class: StorageClass, pointee: Ty) -> Result<Id> {
        self.get_cached_type(pointee, class as u32)
    }

    fn declare_type(&mut self, ty: Ty, form: u32) -> Result<Id> {
        let id = match form {
            VALUE | MEMORY if ty.is_compound() => self.declare_compound_type(ty, form)?,
            VALUE => self.declare_primitive_type(ty)?,
            MEMORY => match self.get_storage_type(ty)? {
                Some(other) => self.get_memory_type(other)?,
                None => self.get_value_type(ty)?,
            },
            class => {
                let pointee = self.get_memory_type(ty)?;
                self.out.declare(Op::TypePointer, None, |o| _ = o.word(class).id(pointee))
            }
        };
        self.type_cache.types.insert(get_type_key(ty, form), id);
        Ok(id)
    }

    fn declare_primitive_type(&mut self, ty: Ty) -> Result<Id> {
        if ty.is_vector() {
            let lane = self.get_value_type(ty.scalar())?;
            return Ok(self.out.declare(Op::TypeVector, None, |o| _ = o.id(lane).word(ty.lanes())));
        }
        let (op, literals): (_, &[u32]) = match ty.kind() {
            TyKind::Void => (Op::TypeVoid, &[]),
            TyKind::Int if ty == Ty::I1 => (Op::TypeBool, &[]),
            TyKind::Int => (Op::TypeInt, &[ty.bits(), 0]),
            TyKind::Half | TyKind::Float | TyKind::Double => {
                if self.is_vulkan() {
                    let properties = FLOAT_CONTROLS.iter().filter(|row| row.0 == ty.bits()).map(|row| row.2);
                    self.session.lock_host_interface().device_features.extend(properties);
                }
                (Op::TypeFloat, &[ty.bits()])
            }
            TyKind::BFloat => (Op::TypeFloat, &[16, FPEncoding::BFloat16KHR as u32]),
            TyKind::Ptr if self.is_vulkan() => return self.get_value_type(Ty::I64),
            TyKind::Ptr => return self.get_storage_class(ty).and_then(|class| self.get_pointer_type(class, Ty::I8)),
            _ => bail!(Unsupported, "SPIR-V has no type for `{}`", print::ty(self.pool, ty)),
        };
        Ok(self.out.declare(op, None, |o| _ = o.words(literals)))
    }

    fn declare_compound_type(&mut self, ty: Ty, form: u32) -> Result<Id> {
        match self.pool.compound(ty) {
            Some(Compound::Array { len: 0, .. }) if form == VALUE => Ok(self.declare_struct_type(&[], false)),
            Some(Compound::Array { element, len }) => {
                // Only a whole variable can be an empty array here: a struct omits members of size zero.
                let length = self.get_number(if len >> 32 == 0 { Ty::I32 } else { Ty::I64 }, len.max(1))?;
                let element = self.get_cached_type(element, form)?;
                Ok(self.out.declare(Op::TypeArray, None, |o| _ = o.ids(&[element, length])))
            }
            Some(Compound::Struct { members, packed, .. }) if form == VALUE || self.has_natural_layout(ty) => {
                let members = self.arena.alloc_slice_copy(members);
                let members =
                    self.arena.alloc_slice_try_fill_iter(members.iter().map(|&ty| self.get_cached_type(ty, form)))?;
                Ok(self.declare_struct_type(members, packed))
            }
            Some(Compound::Struct { .. }) => {
                let fields = self.get_struct_fields(ty)?;
                let members = self.arena.alloc_slice_try_fill_iter(fields.iter().map(|&field| match field {
                    StructField::Member(index) => self.get_memory_type(self.pool.member(ty, index).unwrap_or(Ty::I8)),
                    StructField::Padding(bytes) => self.get_memory_type(bytes),
                }))?;
                Ok(self.declare_struct_type(members, true))
            }
            Some(Compound::Opaque { name }) => {
                let name = String::from_utf8_lossy(name).into_owned();
                Ok(self.out.declare(Op::TypeOpaque, None, |o| _ = o.string(&name)))
            }
            Some(Compound::Function { .. }) => {
                self.out.require(Capability::FunctionPointersINTEL);
                self.declare_indirect_signature(ty).map(|signature| signature.type_id)
            }
            Some(Compound::Target { .. }) | None => self.declare_target_type(ty),
        }
    }

    fn declare_struct_type(&mut self, members: &[Id], packed: bool) -> Id {
        match packed && !members.is_empty() && !self.is_vulkan() {
            true => self.out.declare_decorated(Op::TypeStruct, None, Decoration::CPacked, |o| _ = o.ids(members)),
            false => self.out.declare(Op::TypeStruct, None, |o| _ = o.ids(members)),
        }
    }
}

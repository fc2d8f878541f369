//! Constants as operands. Equal constants get the same id, however a reader stored them.

pub mod addresses;
pub mod initializers;
pub mod pointers;

use crate::select::constants::addresses::Address;
use crate::select::types::TypeLowering;
use crate::select::types::cache::DirectMappedCache;
use hashbrown::{HashMap, HashSet};
use spirant_emit::Id;
use spirant_emit::spirv::BuiltIn;
use spirant_ir::{Constant, GlobalId, Result, Ty, TypeFlags, Value, ValueKind, bail, print};
use spirant_link::Symbol;

/// The module-level constants and addresses that the fragment has declared.
#[derive(Default)]
pub struct ConstantCache {
    constants: HashMap<Value, Content>,
    /// The results of [`ConstantLowering::lower_constant`], by [`ConstantLowering::get_operand_key`].
    recent_operands: DirectMappedCache<u64>,
    /// The number of symbols so far. Each has its own local constants.
    generation: u64,
    addresses: HashMap<GlobalId, Address>,
    builtin_variables: HashMap<(BuiltIn, Ty), Symbol>,
}

impl ConstantCache {
    pub fn clear(&mut self) {
        let Self { constants, recent_operands, generation, addresses, builtin_variables } = self;
        recent_operands.clear();
        *generation = 0;
        constants.clear();
        addresses.clear();
        builtin_variables.clear();
    }
}

/// Declares constants.
pub struct ConstantLowering<'s, 'm> {
    pub types: TypeLowering<'s, 'm>,
    constant_cache: &'s mut ConstantCache,
    /// By index in the pool's overlay.
    local_constants: &'s mut [Option<Content>],
    /// The number of `OpSpecConstantOp`s so far. A composite that contains one is a specialization constant.
    constant_op_count: usize,
}

impl<'s, 'm> std::ops::Deref for ConstantLowering<'s, 'm> {
    type Target = TypeLowering<'s, 'm>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.types
    }
}

impl std::ops::DerefMut for ConstantLowering<'_, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.types
    }
}

/// The lowered form of a constant operand.
#[derive(Clone, Copy)]
pub enum Content {
    Undefined,
    /// No bit is set. Some parts, but not all, may be undefined.
    Zero,
    /// With zero for any undefined part.
    Declared(Id),
}

impl<'s, 'm> ConstantLowering<'s, 'm> {
    pub fn new(types: TypeLowering<'s, 'm>, constant_cache: &'s mut ConstantCache) -> Self {
        let local_constants = types.arena.alloc_slice_fill_copy(types.pool.constant_count(), None);
        constant_cache.generation += 1;
        Self { types, constant_cache, local_constants, constant_op_count: 0 }
    }

    #[inline(always)]
    fn get_operand_key(&self, value: Value) -> u64 {
        u64::from(value.to_bits()) | if value.is_local_constant() { self.constant_cache.generation << 32 } else { 0 }
    }

    /// Returns the result of a recent [`lower_constant`](Self::lower_constant) for `value`, if it is cached.
    #[inline(always)]
    pub fn find_recent_constant(&self, value: Value) -> Option<Id> {
        self.constant_cache.recent_operands.get(self.get_operand_key(value))
    }

    /// A constant operand that holds no address, in the value form of its type.
    pub fn lower_constant(&mut self, value: Value) -> Result<Id> {
        let (content, ty) = (self.get_content(value)?, self.pool.constant_type(value));
        let id = match content {
            Content::Undefined => self.get_value_type(ty).map(|ty| self.declare_undefined(ty))?,
            _ => self.get_defined_constant(content, ty)?,
        };
        if !self.is_typed_pointer(ty) {
            self.constant_cache.recent_operands.insert(self.get_operand_key(value), id);
        }
        Ok(id)
    }

    /// Bitcode lets many uses and members share one constant, so each is lowered once.
    fn get_content(&mut self, value: Value) -> Result<Content> {
        let cached = match value.kind() {
            ValueKind::LocalConstant(index) => self.local_constants.get(index).copied().flatten(),
            ValueKind::ModuleConstant(_) => self.constant_cache.constants.get(&value).copied(),
            _ => bail!(Unsupported, "operand {value:?}: expected a value, found metadata or a label"),
        };
        if let Some(content) = cached {
            return Ok(content);
        }
        let content = self.compute_content(value)?;
        match value.kind() {
            ValueKind::LocalConstant(index) if index < self.local_constants.len() => {
                self.local_constants[index] = Some(content)
            }
            ValueKind::ModuleConstant(_) => _ = self.constant_cache.constants.insert(value, content),
            _ => {}
        }
        Ok(content)
    }

    fn compute_content(&mut self, value: Value) -> Result<Content> {
        let ty = self.pool.constant_type(value);
        match self.pool.constant(value) {
            Some(Constant::Undef | Constant::Poison) => {
                Ok(if self.session.target.workarounds.define_all_values { Content::Zero } else { Content::Undefined })
            }
            Some(Constant::Zero | Constant::Bits(0)) => Ok(Content::Zero),
            Some(Constant::Bits(bits)) => self.get_number(ty, bits).map(Content::Declared),
            Some(Constant::Splat(_) | Constant::Aggregate(_) | Constant::Data(_)) => {
                match self.pool.as_uniform_bits(value) {
                    Some(0) => Ok(Content::Zero),
                    Some(bits) => self.get_number(ty, bits).map(Content::Declared),
                    None => self.compute_member_content(value, ty),
                }
            }
            Some(Constant::Unsupported(what)) => bail!(Unsupported, "{what} has no SPIR-V equivalent"),
            _ => bail!(
                Unsupported,
                "constant operand of type {}: expected numbers, found an address or expression",
                print::ty(self.pool, ty)
            ),
        }
    }

    fn compute_member_content(&mut self, value: Value, ty: Ty) -> Result<Content> {
        let members = self.arena.alloc_slice_try_fill_with(self.pool.member_count(ty) as usize, |index| {
            let Some(member) = self.pool.element(value, index as u64) else {
                bail!(
                    Unsupported,
                    "constant operand of type {}: expected numbers, found an address or expression",
                    print::ty(self.pool, ty)
                );
            };
            Ok((self.get_content(member)?, self.pool.constant_type(member)))
        })?;
        if members.iter().any(|member| matches!(member.0, Content::Declared(_))) {
            let ids = (self.arena).alloc_slice_try_fill_iter(
                members.iter().map(|&(content, ty)| self.get_defined_constant(content, ty)),
            )?;
            self.get_value_type(ty).map(|ty| Content::Declared(self.declare_composite(ty, ids)))
        } else if !members.is_empty() && members.iter().all(|member| matches!(member.0, Content::Undefined)) {
            Ok(Content::Undefined)
        } else {
            Ok(Content::Zero)
        }
    }

    /// Returns the constant, or zero if it is undefined.
    #[inline]
    fn get_defined_constant(&mut self, content: Content, ty: Ty) -> Result<Id> {
        match content {
            Content::Declared(id) => Ok(id),
            _ if ty.bits() == 0 && !self.has_null(ty) => self.get_value_type(ty).map(|ty| self.declare_undefined(ty)),
            _ => self.get_number(ty, 0),
        }
    }

    fn is_handle(&self, ty: Ty) -> bool {
        self.pool.type_flags(ty).contains(TypeFlags::HANDLE)
    }

    /// Whether `OpConstantNull` can have the type. Of the handles, it cannot be an image, a sampler or a pipe.
    pub fn has_null(&self, ty: Ty) -> bool {
        !self.is_handle(ty) || self.is_nullable(ty, &mut HashSet::new())
    }

    /// Visits each type once, even if it occurs as several members.
    fn is_nullable(&self, ty: Ty, visited: &mut HashSet<Ty>) -> bool {
        use spirant_ir::Compound::{Array, Struct, Target};
        const NULLABLE: [&[u8]; 5] =
            [b"spirv.Event", b"spirv.DeviceEvent", b"spirv.ReserveId", b"spirv.Queue", b"spirv.CooperativeMatrixKHR"];
        match self.pool.compound(ty).filter(|_| self.is_handle(ty) && visited.insert(ty)) {
            Some(Target { name, .. }) => NULLABLE.contains(&name),
            Some(Array { element, .. }) => self.is_nullable(element, visited),
            Some(Struct { members, .. }) => members.iter().all(|&member| self.is_nullable(member, visited)),
            _ => true,
        }
    }
}

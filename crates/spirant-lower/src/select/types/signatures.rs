//! The SPIR-V type of a function, from its declaration alone, so that a caller never needs its callee's body.
//!
//! A pointer parameter points to the type of its `byval`, `sret` or `byref`; else to a scalar or vector that the mangled
//! name or `kernel_arg_base_type` gives; else to `i8`.

use crate::context::EmitContext;
use crate::select::types::TypeLowering;
use spirant_emit::Id;
use spirant_emit::spirv::{Op, StorageClass};
use spirant_ir::{AttachmentKind, Compound, ParamFlags, Result, Ty, bail, print};
use spirant_link::Symbol;
use spirant_passes::{KernelParameter, builtins, legalize, lower_function_type};
use std::ops::Range;

/// A parameter as SPIR-V has it.
#[derive(Clone, Copy)]
pub struct Param {
    /// Its legal type. A kernel's `i1` is an `i8`.
    pub ty: Ty,
    pub type_id: Id,
    /// For a pointer, its storage class and pointee. A kernel's aggregate is behind one too.
    pub pointer: Option<(StorageClass, Ty)>,
    /// Whether the callee gets a copy of what it points to.
    pub by_value: bool,
}

#[derive(Clone)]
pub struct Signature {
    pub type_id: Id,
    pub result_id: Id,
    /// A range of the cached parameters.
    pub params: Range<usize>,
}

/// The ABI attributes of a parameter.
#[derive(Clone, Copy, Default)]
struct ParamAbi {
    pointee: Option<Ty>,
    by_value: bool,
    is_kernel: bool,
    /// Whether the function is imported or exported.
    is_linked: bool,
}

impl<'s, 'm> TypeLowering<'s, 'm> {
    /// The type of a function, which may be of another input, as a type of this one.
    pub fn get_function_type(&mut self, symbol: Symbol) -> Result<Ty> {
        let EmitContext { session, unit, pool, arena, .. } = &mut self.context;
        session.get_declared_type(session.get_abi(symbol).prototype, *unit, pool, arena)
    }

    pub fn declare_function_signature(&mut self, symbol: Symbol) -> Result<Signature> {
        let (abi, target) = (self.session.get_abi(symbol), &self.session.target);
        let (unit, global) = self.session.locate(abi.prototype);
        let module = self.session.units()[unit].module;
        let declared = self.get_function_type(symbol)?;
        let ty = lower_function_type(self.pool, declared, abi, target)?;
        let params = self.pool.signature(ty).map_or(&[][..], |signature| signature.1);
        let is_kernel = abi.is_kernel;
        let is_linked = !self.session.is_definition(abi.prototype) || self.session.is_exported(abi.prototype);
        let param_abi =
            self.arena.alloc_slice_fill_copy(params.len(), ParamAbi { is_kernel, is_linked, ..ParamAbi::default() });
        if abi.has_attributes && params.iter().any(|&param| self.is_typed_pointer(param)) {
            // The mangled name has no parameter for an `sret`.
            let attributes = module.attributes_of(global);
            let mut mangled = builtins::get_parameter_pointees(module.name(global));
            let base_types = self.read_kernel_strings(abi.prototype, AttachmentKind::ArgBaseType)?;
            for (index, param_abi) in param_abi.iter_mut().enumerate() {
                let declared_attributes = attributes.param(index);
                let mangled_pointee =
                    if declared_attributes.flags.contains(ParamFlags::SRET) { None } else { mangled.next().flatten() };
                let base = base_types.get(index).and_then(|name| builtins::parse_type_name(name.strip_suffix(b"*")?));
                let attribute_pointee =
                    declared_attributes.pointee.map(|pointee| self.import_type(unit, pointee)).transpose()?;
                param_abi.pointee = attribute_pointee.or(base).or(mangled_pointee);
                param_abi.by_value = declared_attributes.flags.contains(ParamFlags::BY_VAL)
                    || is_kernel && declared_attributes.flags.contains(ParamFlags::BY_REF);
                if is_kernel
                    && let Some(&value_type) =
                        self.pool.signature(declared).and_then(|signature| signature.1.get(index))
                    && KernelParameter::classify(self.pool, value_type, target)? == KernelParameter::Indirect
                {
                    (param_abi.pointee, param_abi.by_value) = (Some(value_type), true);
                }
            }
        }
        if let (true, Some(flag)) = (abi.takes_trap_flag, param_abi.last_mut()) {
            *flag = ParamAbi { pointee: Some(Ty::I32), ..ParamAbi::default() };
        }
        self.declare_signature(ty, param_abi)
    }

    /// The signature for a call through a pointer.
    pub fn declare_indirect_signature(&mut self, ty: Ty) -> Result<Signature> {
        let count = self.pool.signature(ty).map_or(0, |signature| signature.1.len());
        self.declare_signature(ty, self.arena.alloc_slice_fill_default(count))
    }

    fn declare_signature(&mut self, ty: Ty, param_abi: &[ParamAbi]) -> Result<Signature> {
        let Some((result, params, _)) = self.pool.signature(ty) else {
            bail!(Invalid, "expected a function type, found {}", print::ty(self.pool, ty))
        };
        let (params, target) = (self.arena.alloc_slice_copy(params), &self.session.target);
        let result = legalize::get_legal_type(self.pool, result, target)?;
        let result_id = self.get_value_type(result)?;
        let params = self
            .arena
            .alloc_slice_try_fill_with(params.len(), |index| self.lower_param(params[index], param_abi[index]))?;
        let type_id = self.out.declare(Op::TypeFunction, None, |o| {
            o.id(result_id);
            params.iter().for_each(|param| _ = o.id(param.type_id));
        });
        let start = self.type_cache.params.len();
        self.type_cache.params.extend_from_slice(params);
        Ok(Signature { type_id, result_id, params: start..start + params.len() })
    }

    fn lower_param(&mut self, ty: Ty, ParamAbi { pointee, by_value, is_kernel, is_linked }: ParamAbi) -> Result<Param> {
        let target = &self.session.target;
        let ty = legalize::get_legal_type(self.pool, ty, target)?;
        // Drivers take a `ByVal` argument from the host only if it points to a struct.
        if is_kernel && by_value && ty.is_ptr() {
            let (class, mut pointee) = (StorageClass::Function, pointee.unwrap_or(Ty::I8));
            if !matches!(self.pool.compound(pointee), Some(Compound::Struct { .. })) {
                pointee = self.pool.literal_struct(&[pointee])?;
            }
            let type_id = self.get_pointer_type(class, pointee)?;
            return Ok(Param { ty, type_id, pointer: Some((class, pointee)), by_value: true });
        }
        if !self.is_typed_pointer(ty) {
            return Ok(Param { ty, type_id: self.get_value_type(ty)?, pointer: None, by_value: false });
        }
        let class = match self.get_storage_class(ty)? {
            // A module from another translator has the declared address space, and the types must match to link.
            StorageClass::Generic if by_value && is_linked && ty.address_space() == 4 => StorageClass::Generic,
            _ if by_value => StorageClass::Function,
            // The host can only pass global memory for these.
            StorageClass::Generic | StorageClass::Function if is_kernel => StorageClass::CrossWorkgroup,
            class => class,
        };
        let pointee = pointee.unwrap_or(Ty::I8);
        Ok(Param { ty, type_id: self.get_pointer_type(class, pointee)?, pointer: Some((class, pointee)), by_value })
    }
}

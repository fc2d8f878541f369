//! `OpFunction` and its parameters, with their attributes.

use crate::context::encode_alignment;
use crate::opencl::decorations::DecorationTarget;
use crate::select::types::TypeLowering;
use crate::select::types::signatures::{Param, Signature};
use spirant_emit::spirv::{Decoration, FunctionControl, FunctionParameterAttribute, Op};
use spirant_emit::{Extension, Id, Section};
use spirant_ir::{Attachment, FunctionFlags, ParamAttributes, ParamFlags, Result, Ty};

const CONTROLS: [(FunctionFlags, FunctionControl); 4] = [
    (FunctionFlags::ALWAYS_INLINE, FunctionControl::INLINE),
    (FunctionFlags::NO_INLINE, FunctionControl::DONT_INLINE),
    (FunctionFlags::READ_ONLY, FunctionControl::PURE),
    (FunctionFlags::READ_NONE, FunctionControl::CONST),
];

const POINTER_ATTRIBUTES: [(ParamFlags, FunctionParameterAttribute); 5] = [
    (ParamFlags::SRET, FunctionParameterAttribute::Sret),
    (ParamFlags::NO_ALIAS, FunctionParameterAttribute::NoAlias),
    (ParamFlags::NO_CAPTURE, FunctionParameterAttribute::NoCapture),
    (ParamFlags::READ_ONLY, FunctionParameterAttribute::NoWrite),
    (ParamFlags::READ_NONE, FunctionParameterAttribute::NoReadWrite),
];

/// Returns `Zext` or `Sext`. An integer of an illegal width is passed in a wider one, which has neither.
fn get_extension_attribute(ty: Ty, flags: ParamFlags) -> Option<FunctionParameterAttribute> {
    match (flags.contains(ParamFlags::ZERO_EXT), flags.contains(ParamFlags::SIGN_EXT)) {
        _ if !matches!(ty, Ty::I1 | Ty::I8 | Ty::I16 | Ty::I32) => None,
        (true, false) => Some(FunctionParameterAttribute::Zext),
        (false, true) => Some(FunctionParameterAttribute::Sext),
        _ => None,
    }
}

impl<'s, 'm> TypeLowering<'s, 'm> {
    /// Emits `OpFunction` and the parameters of the current symbol, and returns the ids of the parameters.
    pub fn emit_function_header(
        &mut self,
        section: Section,
        id: Id,
        attachments: &[Attachment],
    ) -> Result<(Signature, &'s [Id])> {
        let signature = self.declare_function_signature(self.symbol)?;
        self.track_decorations(attachments.iter().copied());
        let attributes = self.module.attributes_of(self.global);
        let rows = CONTROLS.iter().filter(|row| attributes.flags.contains(row.0));
        let mut control = rows.fold(FunctionControl::NONE, |control, row| control | row.1);
        if attributes.flags.contains(FunctionFlags::OPT_NONE)
            && [Extension::SPV_EXT_optnone, Extension::SPV_INTEL_optnone].iter().any(|&name| self.allowed().has(name))
        {
            control |= FunctionControl::OPT_NONE_EXT;
        }
        if !self.abi.has_attributes {
            control = FunctionControl::NONE;
        } else if self.abi.takes_trap_flag {
            control.remove(FunctionControl::PURE | FunctionControl::CONST);
        }
        let type_id = signature.type_id;
        self.out
            .inst(section, Op::Function, |o| _ = o.ids(&[signature.result_id, id]).word(control.bits()).id(type_id));
        let ids = self.arena.alloc_slice_fill_iter(signature.params.clone().map(|param| {
            let (ty, id) = (self.type_cache.params[param].type_id, self.out.id());
            self.out.inst(section, Op::FunctionParameter, |o| _ = o.ids(&[ty, id]));
            id
        }));
        if self.abi.has_attributes && !self.is_vulkan() {
            self.decorate_header(id, ids, &signature, attachments)?;
        }
        Ok((signature, ids))
    }

    fn decorate_header(&mut self, id: Id, ids: &[Id], signature: &Signature, attachments: &[Attachment]) -> Result<()> {
        let attributes = self.module.attributes_of(self.global);
        let declared = self.module.global(self.global).value_type;
        let (result, declared, _) = self.module.pool.signature(declared).unwrap_or((Ty::VOID, &[], false));
        self.decorate_extension(id, result, attributes.result.flags);
        for (index, &id) in ids.iter().enumerate() {
            let param = self.type_cache.params[signature.params.start + index];
            match param.pointer {
                Some(_) => self.decorate_pointer(id, param, attributes.param(index)),
                None => self.decorate_extension(
                    id,
                    declared.get(index).copied().unwrap_or(Ty::VOID),
                    attributes.param(index).flags,
                ),
            }
        }
        let is_kernel = self.module.global(self.global).is_kernel();
        let params = ids.iter().zip(&self.type_cache.params[signature.params.clone()]);
        let params = params
            .map(|(&id, param)| (id, param.pointer.map_or(DecorationTarget::Other, |_| DecorationTarget::Memory)));
        let params =
            if is_kernel || self.has_metadata_decorations() { &*self.arena.alloc_slice_fill_iter(params) } else { &[] };
        if is_kernel {
            self.decorate_arguments(params)?;
        }
        if self.module.string_attribute(self.global, "referenced-indirectly").is_some()
            && self.allowed().has(Extension::SPV_INTEL_function_pointers)
        {
            self.decorate(id, Decoration::ReferencedIndirectlyINTEL, &[]);
        }
        self.apply_function_decorations(id, params, attachments)
    }

    fn decorate_attributes(&mut self, id: Id, flags: ParamFlags, table: &[(ParamFlags, FunctionParameterAttribute)]) {
        for row in table.iter().filter(|row| flags.contains(row.0)) {
            self.decorate(id, Decoration::FuncParamAttr, &[row.1 as u32]);
        }
    }

    fn decorate_extension(&mut self, id: Id, ty: Ty, flags: ParamFlags) {
        if let Some(attribute) = get_extension_attribute(ty, flags) {
            self.decorate(id, Decoration::FuncParamAttr, &[attribute as u32]);
        }
    }

    fn decorate_pointer(&mut self, id: Id, param: Param, attributes: ParamAttributes) {
        if param.by_value {
            self.decorate(id, Decoration::FuncParamAttr, &[FunctionParameterAttribute::ByVal as u32]);
        }
        self.decorate_attributes(id, attributes.flags, &POINTER_ATTRIBUTES);
        if let Some(align) = attributes.align {
            self.decorate(id, Decoration::Alignment, &[encode_alignment(align)]);
        }
    }
}

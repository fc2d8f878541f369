//! The decorations of `!spirv.Decorations` and `!spirv.ParameterDecorations`.
//!
//! A hint, which changes no result, is dropped wherever it cannot be emitted. Any other decoration is then an error.

use crate::context::EmitContext;
use crate::opencl::enumerants::{MetadataEnumerant, is_vendor_compute_name};
use spirant_emit::grammar::Kind;
use spirant_emit::spirv::{Decoration, Op};
use spirant_emit::{Allowed, Id, Section};
use spirant_ir::{Attachment, AttachmentKind, Md, MdId, Result, bail};

/// `HostAccessINTEL` of SPV_INTEL_global_variable_decorations, a draft that the registry lists under another number.
const DRAFT_HOST_ACCESS: u64 = 6147;
/// The vendor decorations that change results. Every other one is a hint.
const SEMANTIC_VENDOR_DECORATIONS: [&str; 11] = [
    "FunctionRoundingModeINTEL",
    "FunctionDenormModeINTEL",
    "FunctionFloatingPointModeINTEL",
    "FPMaxErrorDecorationINTEL",
    "ClobberINTEL",
    "SideEffectsINTEL",
    "SIMTCallINTEL",
    "GlobalVariableOffsetINTEL",
    "VectorComputeVariableINTEL",
    "MediaBlockIOINTEL",
    "ConditionalINTEL",
];

/// What a decoration is applied to, as far as its validity depends on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DecorationTarget {
    Other,
    IntegerConversion,
    /// A conversion with a floating-point operand or result.
    FloatConversion,
    /// A local variable or a pointer parameter.
    Memory,
    GlobalVariable,
}

/// Whether to emit a decoration on `target`.
fn is_emitted(decoration: &MetadataEnumerant, target: DecorationTarget, allowed: &Allowed) -> Result<bool> {
    use Decoration::*;
    use DecorationTarget::{FloatConversion, GlobalVariable, IntegerConversion, Memory};
    /// The bits of `FPFastMathMode` that are valid without any other.
    const INDEPENDENT_FAST_MATH: u32 = 0x3_001f;
    let (words, name) = (&decoration.words, decoration.name(Kind::Decoration));
    let is_allowed = allowed.supports_enumerant(Kind::Decoration, words[0]);
    Ok(match Decoration::from_u32(words[0]) {
        // These follow from the IR itself, which metadata cannot override.
        Some(BuiltIn | LinkageAttributes | SpecId | CPacked) => false,
        // The first two are invalid in a kernel. Legalization may have replaced the operation that the others describe.
        Some(NonReadable | NonWritable | NoSignedWrap | NoUnsignedWrap) => false,
        // These require the Shader capability before SPIR-V 1.6.
        Some(Uniform | UniformId | RelaxedPrecision) => false,
        Some(Restrict) => target >= Memory,
        Some(Constant) => target == GlobalVariable,
        Some(Alignment | AlignmentId) => words[1].is_power_of_two() && is_allowed,
        Some(MaxByteOffset | MaxByteOffsetId | UserSemantic) => is_allowed,
        Some(FPFastMathMode) => words[1] & !INDEPENDENT_FAST_MATH == 0,
        Some(Aliased | Volatile | Coherent) if target >= Memory => true,
        Some(SaturatedConversion) if matches!(target, IntegerConversion | FloatConversion) => true,
        Some(FPRoundingMode) if target == FloatConversion => true,
        Some(FuncParamAttr) => true,
        _ if SEMANTIC_VENDOR_DECORATIONS.contains(&name) && !decoration.has_ids => true,
        _ if is_vendor_compute_name(name) => is_allowed && !decoration.has_ids,
        _ => bail!(Unsupported, "decoration {name} is invalid on a target of kind {target:?} in a kernel"),
    })
}

impl EmitContext<'_, '_> {
    /// Applies a list of decorations in the format of `!spirv.Decorations`.
    pub fn apply_decorations(&mut self, id: Id, target: DecorationTarget, list: Option<MdId>) -> Result<()> {
        let Some(list) = list else { return Ok(()) };
        for decoration in self.read_node(list)?.operands.iter().filter_map(|operand| operand.as_node()) {
            let operands = self.read_node(decoration)?.operands;
            self.apply_decoration(id, target, operands)?;
        }
        Ok(())
    }

    pub fn apply_decoration(&mut self, id: Id, target: DecorationTarget, operands: &[Md]) -> Result<()> {
        let mut operands = operands.to_vec();
        if let [Md::Bits(_, number @ DRAFT_HOST_ACCESS), Md::Bits(_, access @ 0..4), ..] = &mut operands[..] {
            // The draft's order is Read, Write, ReadWrite, None. The registry's starts with None.
            (*number, *access) = (Decoration::HostAccessINTEL as u64, (*access + 1) % 4);
        }
        let Some(decoration) = MetadataEnumerant::decode(Kind::Decoration, &operands)? else { return Ok(()) };
        if !is_emitted(&decoration, target, self.allowed())? {
            return Ok(());
        }
        if self.is_vulkan() {
            let name = decoration.name(Kind::Decoration);
            if matches!(name, "SaturatedConversion" | "FPRoundingMode") || SEMANTIC_VENDOR_DECORATIONS.contains(&name) {
                bail!(Unsupported, "decoration {name} in metadata is unsupported on Vulkan");
            }
            // The others are hints that shaders do not have.
            return Ok(());
        }
        let (number, parameters) = (decoration.words[0], &decoration.words[1..]);
        if !decoration.has_ids {
            self.decorate_by_number(id, number, parameters);
            return Ok(());
        }
        // An id may have only one of a decoration's literal form and id form.
        let literal_form =
            if number == Decoration::AlignmentId as u32 { Decoration::Alignment } else { Decoration::MaxByteOffset };
        if self.record_decoration(id, literal_form as u32, None) {
            let constant = self.declare_u32(parameters[0]);
            self.out.inst(Section::Decorations, Op::DecorateId, |o| _ = o.id(id).word(number).id(constant));
        }
        Ok(())
    }

    /// Applies the attachments of a function to it and to its parameters.
    pub fn apply_function_decorations(
        &mut self,
        id: Id,
        params: &[(Id, DecorationTarget)],
        attachments: &[Attachment],
    ) -> Result<()> {
        for attachment in attachments {
            match attachment.kind {
                AttachmentKind::Decorations => {
                    self.apply_decorations(id, DecorationTarget::Other, Some(attachment.node))?
                }
                AttachmentKind::ParameterDecorations => {
                    for (&(id, target), list) in params.iter().zip(self.read_node(attachment.node)?.operands) {
                        self.apply_decorations(id, target, list.as_node())?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

//! Declares `target("spirv.Name", types…, integers…)` as `OpTypeName` with those operands.

use crate::select::types::TypeLowering;
use spirant_emit::grammar::{self, Category, Instruction, Kind, Quantifier};
use spirant_emit::spirv::{CooperativeMatrixUse, Op, Scope};
use spirant_emit::{Id, Word};
use spirant_ir::{ArenaVec, Compound, Result, Ty, bail, print};
use spirant_passes::builtins::rename_target_type;
use spirant_passes::vulkan::{is_event_type, is_image_or_sampler};

/// The types whose parameters are the instruction's operands, besides those of motion estimation.
const DIRECT_TYPES: [(&str, Op); 12] = [
    ("Image", Op::TypeImage),
    ("SignedImage", Op::TypeImage),
    ("Sampler", Op::TypeSampler),
    ("Event", Op::TypeEvent),
    ("DeviceEvent", Op::TypeDeviceEvent),
    ("ReserveId", Op::TypeReserveId),
    ("Queue", Op::TypeQueue),
    ("Pipe", Op::TypePipe),
    ("PipeStorage", Op::TypePipeStorage),
    ("NamedBarrier", Op::TypeNamedBarrier),
    ("CooperativeMatrixKHR", Op::TypeCooperativeMatrixKHR),
    ("BufferSurfaceINTEL", Op::TypeBufferSurfaceINTEL),
];

/// The types whose parameters are those of an image type, which is the instruction's operand.
const IMAGE_WRAPPERS: [(&str, Op); 2] =
    [("SampledImage", Op::TypeSampledImage), ("VmeImageINTEL", Op::TypeVmeImageINTEL)];

/// The leading integer parameters of an image type, each with its maximum in the OpenCL environment.
const IMAGE_PARAMETERS: [(&str, u32); 5] = [("Dim", 5), ("Depth", 2), ("Arrayed", 1), ("MS", 1), ("Sampled", 0)];

fn find_type_instruction(name: &str) -> Option<&'static Instruction> {
    match DIRECT_TYPES.iter().find(|row| row.0 == name) {
        Some(row) => grammar::instruction(row.1),
        None if name.starts_with("Avc") => grammar::instruction_named(&format!("Type{name}")),
        None => None,
    }
}

impl<'s, 'm> TypeLowering<'s, 'm> {
    pub fn declare_target_type(&mut self, ty: Ty) -> Result<Id> {
        if self.is_vulkan() {
            if !is_event_type(self.pool, ty) && !is_image_or_sampler(self.pool, ty) {
                bail!(Unsupported, "type {} is unsupported on Vulkan", print::ty(self.pool, ty));
            }
            return self.get_value_type(Ty::I64);
        }
        let Some(Compound::Target { name, types, ints }) = self.pool.compound(ty) else {
            bail!(Invalid, "expected a target extension type, found {}", print::ty(self.pool, ty));
        };
        let name = &*self.arena.alloc_str(&String::from_utf8_lossy(name));
        let (types, ints) = (&*self.arena.alloc_slice_copy(types), &*self.arena.alloc_slice_copy(ints));
        let short_name = name.strip_prefix("spirv.").unwrap_or_default();
        if let Some(&(_, op)) = IMAGE_WRAPPERS.iter().find(|row| row.0 == short_name) {
            let image = rename_target_type(self.pool, ty, "spirv.Image")?;
            let image = self.get_value_type(image)?;
            return Ok(self.out.declare(op, None, |operands| _ = operands.id(image)));
        }
        let Some(instruction) = find_type_instruction(short_name) else {
            bail!(Unsupported, "target({name:?}) has no SPIR-V type");
        };
        let words = self.convert_type_parameters(name, instruction, types, ints)?;
        Ok(self.out.declare(instruction.opcode(), None, |operands| _ = operands.mixed(words)))
    }

    /// Returns the operands of `instruction`, which declares the type `name` with these parameters.
    fn convert_type_parameters(
        &mut self,
        name: &str,
        instruction: &Instruction,
        types: &[Ty],
        ints: &[u32],
    ) -> Result<&'s [Word]> {
        let is_image = instruction.opcode() == Op::TypeImage.into();
        let type_count = usize::from(is_image || instruction.opcode() == Op::TypeCooperativeMatrixKHR.into());
        let operands = &instruction.arguments()[type_count..];
        let required_count = operands.iter().filter(|operand| operand.quantifier == Quantifier::One).count();
        if types.len() != type_count {
            bail!(Invalid, "target({name:?}): expected {type_count} type parameters, found {}", types.len());
        }
        if !(required_count..=operands.len()).contains(&ints.len()) {
            let expected = ints.len().clamp(required_count, operands.len());
            bail!(Invalid, "target({name:?}): expected {expected} integer parameters, found {}", ints.len());
        }
        let mut words = ArenaVec::new_in(self.arena);
        if let &[element] = types {
            let is_number = element.is_legal_primitive() && element.bits() != 0 && !element.is_vector();
            if !is_number && element != Ty::BFLOAT && element != if is_image { Ty::VOID } else { Ty::int(4) } {
                bail!(
                    Unsupported,
                    "target({name:?}): the component type {} is unsupported",
                    print::ty(self.pool, element)
                );
            }
            words.push(Word::Id(self.get_value_type(element)?));
        }
        let limits = IMAGE_PARAMETERS.iter().filter(|_| is_image);
        if let Some(((parameter, max), value)) = limits.zip(ints).find(|((_, max), value)| *value > max) {
            bail!(Unsupported, "target({name:?}): {parameter} is {value}, but OpenCL allows at most {max}");
        }
        if instruction.opcode() == Op::TypeCooperativeMatrixKHR.into()
            && let &[scope, _, _, usage] = ints
        {
            if !matches!(Scope::from_u32(scope), Some(Scope::Workgroup | Scope::Subgroup)) {
                bail!(Invalid, "target({name:?}): expected the scope Workgroup or Subgroup, found {scope}");
            } else if CooperativeMatrixUse::from_u32(usage).is_none() {
                bail!(Invalid, "target({name:?}): expected a CooperativeMatrixUse, found {usage}");
            }
        }
        for (operand, &value) in operands.iter().zip(ints) {
            words.push(match operand.kind {
                kind if kind.category() == Category::Id => Word::Id(self.declare_u32(value)),
                kind if kind == Kind::LiteralInteger || kind.enumerant(value).is_some() => Word::Literal(value),
                kind => bail!(Invalid, "target({name:?}): expected a {}, found {value}", kind.name()),
            });
        }
        Ok(words.into_bump_slice())
    }

    /// Rejects a phi or `select` of type `ty` if that is a sampled image, which SPIR-V does not allow there.
    #[inline]
    pub fn check_mergeable_type(&self, ty: Ty) -> Result<()> {
        if ty.is_compound()
            && matches!(self.pool.compound(ty), Some(Compound::Target { name: b"spirv.SampledImage", .. }))
        {
            bail!(Unsupported, "a sampled image can only be an argument of an image builtin; optimize the IR");
        }
        Ok(())
    }
}

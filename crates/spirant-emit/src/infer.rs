//! Infers the requirements of one instruction: from the grammar for its opcode and enumerants, and by rule for types.

use spirant_grammar::DENSE_OPCODES;
use spirv::Capability::{self, *};
use spirv::{
    AccessQualifier, Decoration, Dim, FPEncoding, FunctionParameterAttribute, GroupOperation, ImageOperands,
    LinkageType, Op, StorageClass,
};

use crate::declarations::Declarations;
use crate::grammar::{self, Category, ExtendedSet, Instruction, Kind};
use crate::reader::operands::{ParsedOperand, Parser, iterate_mask_enumerants};
use crate::reader::{find_extended_set, iterate_string_bytes};
use crate::requirements::Requirements;
use crate::value_types::ValueTypes;
use crate::{Allowed, Environment, Extension, Fault, Feature, Opcode, Version};

/// The environments in which an opcode has no requirements, whatever its operands are.
#[derive(Clone, Copy)]
enum Exemption {
    None,
    OpenCl,
    All,
}

/// Indexed by opcode.
static EXEMPTIONS: [Exemption; DENSE_OPCODES] = {
    let mut exemptions = [Exemption::None; DENSE_OPCODES];
    let mut rest = grammar::instructions();
    while let [instruction, later @ ..] = rest
        && (instruction.opcode().0 as usize) < DENSE_OPCODES
    {
        let (op, requirement) = (instruction.opcode(), instruction.requirement());
        if requirement.is_always_met(Environment::OpenCl) && !has_enumerant(instruction) && !has_rule(op) {
            exemptions[op.0 as usize] =
                if requirement.is_always_met(Environment::Vulkan) { Exemption::All } else { Exemption::OpenCl };
        }
        rest = later;
    }
    exemptions
};

const fn has_enumerant(instruction: &Instruction) -> bool {
    let mut rest = instruction.operands();
    while let [operand, later @ ..] = rest {
        if matches!(operand.kind.category(), Category::ValueEnum | Category::BitEnum) {
            return true;
        }
        rest = later;
    }
    false
}

const fn is_opcode(op: Opcode, expected: Op) -> bool {
    op.0 == expected as u16
}

const fn is_between(op: Opcode, first: Op, last: Op) -> bool {
    first as u16 <= op.0 && op.0 <= last as u16
}

/// Whether a dense opcode's requirements can depend on more than the grammar shows.
const fn has_rule(op: Opcode) -> bool {
    is_between(op, Op::ExtInstImport, Op::ExtInst)
        || is_between(op, Op::TypeInt, Op::TypeVector)
        || is_between(op, Op::AtomicLoad, Op::AtomicXor)
        || is_opcode(op, Op::SpecConstantOp)
        || is_opcode(op, Op::ImageQueryLevels)
        || is_opcode(op, Op::Dot)
}

/// The number of `DebugTypePointer`, the one extended instruction with an operand that can require a capability.
const DEBUG_TYPE_POINTER: u32 = 3;

/// A conservative fast path, which accepts nearly every instruction of a function.
#[inline(always)]
pub(crate) fn has_no_requirements(op: Opcode, words: &[u32], environment: Environment) -> bool {
    const VOLATILE_ALIGNED_NONTEMPORAL: u32 = 0b111;
    let is_basic_access = |index: usize| words.get(index).is_none_or(|&mask| mask <= VOLATILE_ALIGNED_NONTEMPORAL);
    let exemption = EXEMPTIONS.get(usize::from(op.0));
    matches!(exemption, Some(Exemption::All))
        || matches!(exemption, Some(Exemption::OpenCl)) && environment == Environment::OpenCl
        || is_opcode(op, Op::Load) && is_basic_access(4)
        || is_opcode(op, Op::Store) && is_basic_access(3)
        || is_opcode(op, Op::ExtInst) && words.get(4) != Some(&DEBUG_TYPE_POINTER)
}

/// Whether this is a function or a local variable without requirements. These take the slow path to be counted.
pub(crate) fn is_trivial_definition(op: Opcode, words: &[u32]) -> bool {
    const INLINE_DONT_INLINE_PURE_CONST: u32 = 0b1111;
    let Some(&class_or_control) = words.get(3) else { return false };
    is_opcode(op, Op::Variable) && class_or_control == StorageClass::Function as u32
        || is_opcode(op, Op::Function) && class_or_control <= INLINE_DONT_INLINE_PURE_CONST
}

/// Whether `words` is one of the most frequent declarations, with no decoration and no requirements of its own.
#[inline(always)]
pub(crate) fn is_trivial_declaration(words: &[u32], has_result_type: bool) -> bool {
    const MAX_TRIVIAL_STORAGE_CLASS: u32 = StorageClass::Function as u32;
    const TRIVIAL_STORAGE_CLASSES: u32 = 1 << StorageClass::UniformConstant as u32
        | 1 << StorageClass::Workgroup as u32
        | 1 << StorageClass::CrossWorkgroup as u32
        | 1 << StorageClass::Function as u32;
    let is_any = |first_word, ops: &[Op]| ops.iter().any(|&op| is_opcode(Opcode::from_first_word(first_word), op));
    match (has_result_type, words) {
        (true, &[first_word, _, 0, ..]) => {
            is_any(first_word, &[Op::Constant, Op::ConstantComposite, Op::ConstantNull, Op::Undef])
        }
        (false, &[first_word, 0, class @ ..=MAX_TRIVIAL_STORAGE_CLASS, _])
            if is_any(first_word, &[Op::TypePointer]) =>
        {
            TRIVIAL_STORAGE_CLASSES >> class & 1 == 1
        }
        (false, &[first_word, 0, ..]) => is_any(first_word, &[Op::TypeFunction, Op::TypeVoid, Op::TypeArray]),
        _ => false,
    }
}

/// Whether this is one of the decorations that most functions have, and is already covered by `requirements`.
pub(crate) fn is_trivial_decoration(op: Opcode, words: &[u32], requirements: &Requirements) -> bool {
    const ALIGNMENT: u32 = Decoration::Alignment as u32;
    const ATTRIBUTE: u32 = Decoration::FuncParamAttr as u32;
    const LINKAGE: u32 = Decoration::LinkageAttributes as u32;
    is_opcode(op, Op::Decorate)
        && requirements.environment == Environment::OpenCl
        && match *words {
            [_, _, ALIGNMENT, _] => true,
            [_, _, ATTRIBUTE, attribute] => attribute <= FunctionParameterAttribute::NoReadWrite as u32,
            [_, _, LINKAGE, _, .., kind] => {
                kind <= LinkageType::Import as u32 && requirements.capabilities.contains(Linkage)
            }
            _ => false,
        }
}

/// Whether [`Inference::add_instruction`] reads the types of this instruction's operands.
pub(crate) fn reads_value_types(op: Opcode) -> bool {
    is_opcode(op, Op::AtomicStore) || is_between(op, Op::SDot, Op::SUDotAccSat)
}

/// The properties of a type that the rules depend on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Type {
    Int(u32),
    Float(u32),
    BFloat,
    Vector { element: u32, length: u32 },
    Pointer { class: u32, pointee: u32 },
    Other,
}

/// Adds the requirements of instructions to `requirements`.
pub(crate) struct Inference<'a> {
    pub(crate) allowed: &'a Allowed,
    pub(crate) declarations: &'a Declarations,
    pub(crate) value_types: &'a ValueTypes,
    pub(crate) requirements: &'a mut Requirements,
}

impl Inference<'_> {
    /// Adds the requirements of one complete instruction.
    pub(crate) fn add_instruction(&mut self, words: &[u32]) -> Result<(), Fault> {
        let op = Opcode::from_first_word(words[0]);
        let Some(instruction) = grammar::instruction(op) else { return Err(Fault::Malformed(op)) };
        let feature = Feature::Instruction(op);
        match self.select_capability(op, words) {
            Some(capability) => {
                self.requirements.add_any_capability(self.allowed, &[capability as u32], feature)?;
                self.requirements.add_availability(self.allowed, instruction.requirement().get(), feature)?;
            }
            None => self.requirements.add_instruction(self.allowed, instruction)?,
        }
        self.add_operand_requirements(instruction, &words[1..])?;
        op.op().map_or(Ok(()), |op| self.apply_rules(op, &words[1..]))
    }

    /// Selects the capability that enables an instruction, if its operands determine one of those in the grammar.
    fn select_capability(&self, op: Opcode, words: &[u32]) -> Option<Capability> {
        if is_between(op, Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor) {
            return match GroupOperation::from_u32(*words.get(4)?)? {
                GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan => None,
                GroupOperation::ClusteredReduce => Some(GroupNonUniformClustered),
                _ => Some(GroupNonUniformPartitionedEXT),
            };
        }
        if is_opcode(op, Op::PtrAccessChain) && self.requirements.environment == Environment::Vulkan {
            let Type::Pointer { class, .. } = self.classify_type(*words.get(1)?) else { return None };
            return match StorageClass::from_u32(class)? {
                StorageClass::PhysicalStorageBuffer => Some(PhysicalStorageBufferAddresses),
                StorageClass::StorageBuffer => Some(VariablePointersStorageBuffer),
                _ => None,
            };
        }
        let [half, float, double] = if is_opcode(op, Op::AtomicFAddEXT) {
            [AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT]
        } else if is_between(op, Op::AtomicFMinEXT, Op::AtomicFMaxEXT) {
            [AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT]
        } else {
            return None;
        };
        Some(match self.classify_type(*words.get(1)?) {
            Type::Float(32) => float,
            Type::Float(64) => double,
            Type::Vector { .. } => AtomicFloat16VectorNV,
            _ => half,
        })
    }

    fn add_operand_requirements(&mut self, instruction: &Instruction, words: &[u32]) -> Result<(), Fault> {
        let op = instruction.opcode();
        let set = words.get(2).filter(|_| is_opcode(op, Op::ExtInst)).and_then(|&set| self.get_extended_set(set));
        let (allowed, requirements) = (self.allowed, &mut *self.requirements);
        let mut result = Ok(());
        let mut memory_access_count = 0;
        let visit = |operand| {
            if let ParsedOperand::Enumerant(Kind::MemoryAccess, _) | ParsedOperand::Mask(Kind::MemoryAccess, _) =
                operand
            {
                memory_access_count += 1;
            }
            let added = match operand {
                ParsedOperand::Enumerant(kind, enumerant) => requirements.add_enumerant(allowed, kind, enumerant),
                ParsedOperand::Mask(kind, mask) => iterate_mask_enumerants(kind, mask)
                    .try_for_each(|enumerant| requirements.add_enumerant(allowed, kind, enumerant)),
                ParsedOperand::Instruction(nested) => requirements.add_instruction(allowed, nested),
                ParsedOperand::Id(..) | ParsedOperand::Literal(..) => return,
            };
            if result.is_ok() {
                result = added;
            }
        };
        if (Parser { words, set, case_word_count: 1, visit }).parse_instruction(instruction.operands()).is_none() {
            return Err(Fault::Malformed(op));
        }
        if memory_access_count > 1 {
            requirements.add_version(allowed, Version::V1_4, Feature::Other("a copy with two memory operands"))?;
        }
        result
    }

    /// Adds the requirements that the grammar does not record. `operands` match the grammar.
    fn apply_rules(&mut self, op: Op, operands: &[u32]) -> Result<(), Fault> {
        let is_vulkan = self.requirements.environment == Environment::Vulkan;
        match (op, operands) {
            (Op::ExtInstImport, [_, name @ ..]) if iterate_string_bytes(name).take(12).eq(*b"NonSemantic.") => {
                let feature = Feature::Other("a non-semantic instruction set");
                self.requirements.add_extension(self.allowed, Extension::SPV_KHR_non_semantic_info, feature)
            }
            (Op::TypeInt, &[_, width, _]) => self.check_integer_type(width),
            (Op::ExtInstImport, [_, name @ ..]) if is_vulkan && iterate_string_bytes(name).take(7).eq(*b"OpenCL.") => {
                Err(Fault::NotForShaders(Feature::Other("an instruction set of OpenCL")))
            }
            (Op::TypeFloat, [_, 16]) if is_vulkan => self.require_capability(Float16),
            (Op::TypeImage | Op::ImageQueryLevels | Op::ImageSampleExplicitLod | Op::ImageRead | Op::ImageWrite, _)
                if is_vulkan =>
            {
                Ok(())
            }
            (Op::TypeFloat, [_, 16]) => self.require_capability(Float16Buffer),
            (Op::TypeFloat, [_, 64]) => self.require_capability(Float64),
            (Op::TypeVector, &[_, element, length]) => self.check_vector_type(element, length),
            (Op::TypeImage, &[_, _, dim, _, _, _, sampled, _, ref access @ ..]) => {
                self.check_image_type(dim, sampled, access)
            }
            (Op::TypeCooperativeMatrixKHR, &[_, element, ..]) => match self.classify_type(element) {
                Type::BFloat => self.require_capability(BFloat16CooperativeMatrixKHR),
                Type::Int(4) => self.require_capability(Int4CooperativeMatrixINTEL),
                _ => Ok(()),
            },
            (Op::Dot, &[result, ..]) if self.classify_type(result) == Type::BFloat => {
                self.require_capability(BFloat16DotProductKHR)
            }
            (Op::ImageQueryLevels, _) => self.require_capability(ImageMipmap),
            (Op::ImageSampleExplicitLod | Op::ImageRead, [_, _, _, _, image_operands @ ..])
            | (Op::ImageWrite, [_, _, _, image_operands @ ..])
                if self.selects_level(image_operands) =>
            {
                self.require_capability(ImageMipmap)
            }
            (Op::AtomicStore, &[pointer, _, _, value]) => match self.classify_value_type(pointer) {
                Type::Pointer { pointee, .. } => self.check_atomic_type(self.classify_type(pointee)),
                _ => self.check_atomic_type(self.classify_value_type(value)),
            },
            (_, &[result, ..]) if is_between(op.into(), Op::AtomicLoad, Op::AtomicXor) => {
                self.check_atomic_type(self.classify_type(result))
            }
            (_, &[_, _, vector, ..]) if is_between(op.into(), Op::SDot, Op::SUDotAccSat) => {
                self.check_integer_dot_product(vector)
            }
            _ => Ok(()),
        }
    }

    fn check_integer_type(&mut self, width: u32) -> Result<(), Fault> {
        let capabilities: &[u32] = match width {
            4 => &[Int4TypeINTEL as u32, ArbitraryPrecisionIntegersALTERA as u32],
            8 => &[Int8 as u32],
            16 => &[Int16 as u32],
            32 => return Ok(()),
            64 => &[Int64 as u32],
            _ => &[ArbitraryPrecisionIntegersALTERA as u32],
        };
        self.requirements.add_any_capability(
            self.allowed,
            capabilities,
            Feature::Other("an integer type of this width"),
        )
    }

    fn check_vector_type(&mut self, element: u32, length: u32) -> Result<(), Fault> {
        if let Type::Pointer { .. } = self.classify_type(element) {
            let feature = Feature::Other("a vector of pointers");
            self.requirements.add_any_capability(self.allowed, &[MaskedGatherScatterINTEL as u32], feature)?;
        }
        let capabilities: &[u32] = match length {
            2..=4 => return Ok(()),
            8 | 16 => &[Vector16 as u32],
            _ => &[VectorAnyINTEL as u32, LongVectorEXT as u32],
        };
        self.requirements.add_any_capability(self.allowed, capabilities, Feature::Other("a vector of this length"))
    }

    fn check_image_type(&mut self, dim: u32, sampled: u32, access: &[u32]) -> Result<(), Fault> {
        const WITHOUT_SAMPLER: u32 = 2;
        if access == [AccessQualifier::ReadWrite as u32] {
            self.require_capability(ImageReadWrite)?;
        }
        match (Dim::from_u32(dim), sampled) {
            (Some(Dim::Dim1D), WITHOUT_SAMPLER) => self.require_capability(Image1D)?,
            (Some(Dim::DimBuffer), WITHOUT_SAMPLER) => self.require_capability(ImageBuffer)?,
            _ => {}
        }
        self.require_capability(ImageBasic)
    }

    /// Whether image operands can select a mipmap level other than the first.
    fn selects_level(&self, image_operands: &[u32]) -> bool {
        let [mask, level, ..] = *image_operands else { return false };
        let mask = ImageOperands::from_bits_retain(mask);
        let is_zero = matches!(self.get_declaration(level), Some((Op::ConstantNull, _) | (Op::Constant, [_, _, 0])));
        mask.contains(ImageOperands::GRAD) || mask.contains(ImageOperands::LOD) && !is_zero
    }

    fn check_atomic_type(&mut self, ty: Type) -> Result<(), Fault> {
        if matches!(ty, Type::Int(64) | Type::Float(64)) { self.require_capability(Int64Atomics) } else { Ok(()) }
    }

    fn check_integer_dot_product(&mut self, vector: u32) -> Result<(), Fault> {
        self.require_capability(match self.classify_value_type(vector) {
            Type::Int(_) => DotProductInput4x8BitPacked,
            Type::Vector { element, length: 4 } if self.classify_type(element) == Type::Int(8) => DotProductInput4x8Bit,
            _ => DotProductInputAll,
        })
    }

    fn require_capability(&mut self, capability: Capability) -> Result<(), Fault> {
        self.requirements.add_capability(self.allowed, capability)
    }

    /// Returns the opcode and operands of the declaration of `id`.
    fn get_declaration(&self, id: u32) -> Option<(Op, &[u32])> {
        let (&first, operands) = self.declarations.get_words(id)?.split_first()?;
        Some((Opcode::from_first_word(first).op()?, operands))
    }

    fn get_extended_set(&self, id: u32) -> Option<ExtendedSet> {
        find_extended_set(self.get_declaration(id)?.1.get(1..)?)
    }

    fn classify_type(&self, id: u32) -> Type {
        match self.get_declaration(id) {
            Some((Op::TypeInt, &[_, width, _])) => Type::Int(width),
            Some((Op::TypeFloat, &[_, width])) => Type::Float(width),
            Some((Op::TypeFloat, &[_, _, encoding])) if encoding == FPEncoding::BFloat16KHR as u32 => Type::BFloat,
            Some((Op::TypeVector, &[_, element, length])) => Type::Vector { element, length },
            Some((Op::TypePointer, &[_, class, pointee])) => Type::Pointer { class, pointee },
            _ => Type::Other,
        }
    }

    fn classify_value_type(&self, value: u32) -> Type {
        let constant_type = || self.get_declaration(value)?.1.first().copied();
        self.value_types.get_type(value).or_else(constant_type).map_or(Type::Other, |ty| self.classify_type(ty))
    }
}

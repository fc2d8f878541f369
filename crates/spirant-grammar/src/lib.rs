//! The SPIR-V grammar: instructions, their operands, enumerants and the extended instruction sets.
//!
//! The tables are static, so nothing is built at run time. `scripts/generate_grammar.py` generates them from the JSON
//! grammar of Khronos's SPIRV-Headers.
//!
//! ```
//! use spirant_grammar::{ExtendedSet, Kind, instruction_named};
//!
//! assert!(instruction_named("AtomicIAdd").unwrap().has_result());
//! assert_eq!(Kind::BuiltIn.enumerant_named("GlobalInvocationId").unwrap().value(), 28);
//! assert_eq!(ExtendedSet::OpenClStd.instruction_named("fma").unwrap().number(), 26);
//! ```

mod bit_set;
mod environment;
mod extension;
mod generated;
mod rows;
mod version;

use std::fmt;

pub use bit_set::BitSet;
pub use environment::Environment;
pub use extension::{Extension, Extensions};
use generated::instructions::{CORE, INSTRUCTIONS, OPENCL_DEBUG_INFO, OPENCL_STD, OPERANDS, SHADER_DEBUG_INFO};
pub use generated::kinds::{CAPABILITY_COUNT, Kind};
use generated::kinds::{ENUMERANTS, KINDS};
pub use rows::{Requirement, RequirementId};
use rows::{Span, Table};
pub use spirv;
pub use version::{UnknownVersion, Version};

/// The number of a core instruction. Unlike [`spirv::Op`], it can name any instruction of the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opcode(pub u16);

impl Opcode {
    /// The opcode in the first word of an instruction.
    #[inline]
    pub fn from_first_word(first_word: u32) -> Self {
        Self(first_word as u16)
    }

    /// The same opcode as the `spirv` crate names it, if it does.
    pub fn op(self) -> Option<spirv::Op> {
        spirv::Op::from_u32(self.0.into())
    }
}

impl From<spirv::Op> for Opcode {
    #[inline]
    fn from(op: spirv::Op) -> Self {
        Self(op as u16)
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match instruction(*self) {
            Some(instruction) => write!(f, "Op{}", instruction.name()),
            None => write!(f, "opcode {}", self.0),
        }
    }
}

/// Opcodes below this bound, which include all common ones, are looked up by direct indexing.
pub const DENSE_OPCODES: usize = 512;

/// Every core instruction, in order of opcode.
pub const fn instructions() -> &'static [Instruction] {
    CORE.rows.slice_pool(&INSTRUCTIONS)
}

/// The core instruction with this opcode.
pub fn instruction(op: impl Into<Opcode>) -> Option<&'static Instruction> {
    static INDICES: [u16; DENSE_OPCODES] = {
        let mut indices = [u16::MAX; DENSE_OPCODES];
        let mut index = 0;
        while (instructions()[index].number as usize) < DENSE_OPCODES {
            indices[instructions()[index].number as usize] = index as u16;
            index += 1;
        }
        indices
    };
    let Opcode(number) = op.into();
    match INDICES.get(usize::from(number)) {
        Some(&index) => instructions().get(usize::from(index)),
        None => find_by_number(instructions(), number.into()),
    }
}

/// The core instruction with this name or alias, given without `Op`.
pub fn instruction_named(name: &str) -> Option<&'static Instruction> {
    CORE.find_by_name(&INSTRUCTIONS, name)
}

fn find_by_number(instructions: &[Instruction], number: u32) -> Option<&Instruction> {
    instructions.binary_search_by_key(&number, Instruction::number).ok().map(|index| &instructions[index])
}

/// A core or extended instruction.
#[derive(PartialEq, Eq)]
pub struct Instruction {
    number: u16,
    name: Span,
    operands: Span,
    requirement: RequirementId,
}

impl Instruction {
    /// The opcode of a core instruction.
    pub const fn opcode(&self) -> Opcode {
        Opcode(self.number)
    }

    /// What a module must declare to use the instruction.
    pub const fn requirement(&self) -> RequirementId {
        self.requirement
    }

    /// Its number within its set.
    pub fn number(&self) -> u32 {
        self.number.into()
    }

    /// Its name, without `Op`.
    pub fn name(&self) -> &'static str {
        self.name.slice_name()
    }

    /// All its operands. Those of a core instruction start with its result type and result, if it has them.
    pub const fn operands(&self) -> &'static [Operand] {
        self.operands.slice_pool(&OPERANDS)
    }

    /// The operands that follow the result type and the result.
    pub fn arguments(&self) -> &'static [Operand] {
        &self.operands()[usize::from(self.has_result_type()) + usize::from(self.has_result())..]
    }

    /// Whether the first operand is a result type.
    pub fn has_result_type(&self) -> bool {
        self.operands().first().is_some_and(|operand| operand.kind == Kind::IdResultType)
    }

    /// Whether it defines an id.
    pub fn has_result(&self) -> bool {
        self.operands().iter().take(2).any(|operand| operand.kind == Kind::IdResult)
    }
}

impl fmt::Debug for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// The kind of its value.
    pub kind: Kind,
    /// The number of occurrences.
    pub quantifier: Quantifier,
}

/// The number of occurrences of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    /// Exactly once.
    One,
    /// At most once.
    Optional,
    /// Any number of times, to the end of the instruction.
    Many,
}

/// How the operands of a [`Kind`] are encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// An id.
    Id,
    /// A number or a string.
    Literal,
    /// A pair of ids or numbers.
    Composite,
    /// One enumerant, then its parameters.
    ValueEnum,
    /// A mask of enumerants, then their parameters from the lowest bit up.
    BitEnum,
}

impl Kind {
    /// Its name in the grammar.
    pub fn name(self) -> &'static str {
        KINDS[self as usize].name.slice_name()
    }

    /// How its operands are encoded.
    pub const fn category(self) -> Category {
        KINDS[self as usize].category
    }

    /// Its enumerants in order of value; none unless it is an enumeration.
    pub fn enumerants(self) -> &'static [Enumerant] {
        KINDS[self as usize].enumerants.rows.slice_pool(&ENUMERANTS)
    }

    /// The enumerant with this value, which for a mask is one bit or zero.
    pub fn enumerant(self, value: u32) -> Option<&'static Enumerant> {
        self.enumerant_index(value).map(|index| &self.enumerants()[index])
    }

    /// The enumerant with this name or alias.
    pub fn enumerant_named(self, name: &str) -> Option<&'static Enumerant> {
        KINDS[self as usize].enumerants.find_by_name(&ENUMERANTS, name)
    }

    /// The index in [`enumerants`](Self::enumerants) of the enumerant with this value.
    pub fn enumerant_index(self, value: u32) -> Option<usize> {
        self.enumerants().binary_search_by_key(&value, Enumerant::value).ok()
    }
}

/// One value of an enumeration, or one bit of a mask.
#[derive(PartialEq, Eq)]
pub struct Enumerant {
    value: u32,
    name: Span,
    parameters: Span,
    requirement: RequirementId,
}

impl Enumerant {
    /// The word, or the bit of a word, that encodes it.
    pub fn value(&self) -> u32 {
        self.value
    }

    /// Its name in the grammar.
    pub fn name(&self) -> &'static str {
        self.name.slice_name()
    }

    /// What a module must declare to use the enumerant.
    pub const fn requirement(&self) -> RequirementId {
        self.requirement
    }

    /// The operands that follow it.
    pub fn parameters(&self) -> &'static [Operand] {
        self.parameters.slice_pool(&OPERANDS)
    }
}

impl fmt::Debug for Enumerant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// An extended instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExtendedSet {
    /// `OpenCL.std`
    OpenClStd,
    /// `OpenCL.DebugInfo.100`
    OpenClDebugInfo,
    /// `NonSemantic.Shader.DebugInfo.100`
    ShaderDebugInfo,
}

impl ExtendedSet {
    /// Every set that the grammar describes.
    pub const ALL: [Self; 3] = [Self::OpenClStd, Self::OpenClDebugInfo, Self::ShaderDebugInfo];

    /// The name by which `OpExtInstImport` imports it.
    pub fn name(self) -> &'static str {
        match self {
            Self::OpenClStd => "OpenCL.std",
            Self::OpenClDebugInfo => "OpenCL.DebugInfo.100",
            Self::ShaderDebugInfo => "NonSemantic.Shader.DebugInfo.100",
        }
    }

    /// Its instructions, in order of number. Their operands are those that follow the number in `OpExtInst`.
    pub fn instructions(self) -> &'static [Instruction] {
        self.get_table().rows.slice_pool(&INSTRUCTIONS)
    }

    /// The instruction with this number.
    pub fn instruction(self, number: u32) -> Option<&'static Instruction> {
        find_by_number(self.instructions(), number)
    }

    /// The instruction with this name, such as `fma` or `DebugScope`.
    pub fn instruction_named(self, name: &str) -> Option<&'static Instruction> {
        self.get_table().find_by_name(&INSTRUCTIONS, name)
    }

    fn get_table(self) -> Table {
        match self {
            Self::OpenClStd => OPENCL_STD,
            Self::OpenClDebugInfo => OPENCL_DEBUG_INFO,
            Self::ShaderDebugInfo => SHADER_DEBUG_INFO,
        }
    }
}

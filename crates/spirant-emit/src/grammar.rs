//! The SPIR-V grammar: instructions, their operands, enumerants and the extended instruction sets.
//!
//! ```
//! use spirant_emit::grammar::{self, ExtendedSet, Kind};
//!
//! assert!(grammar::instruction_named("AtomicIAdd").unwrap().has_result());
//! assert_eq!(Kind::BuiltIn.enumerant_named("GlobalInvocationId").unwrap().value(), 28);
//! assert_eq!(ExtendedSet::OpenClStd.instruction_named("fma").unwrap().number(), 26);
//! ```

pub use spirant_grammar::{
    Category, Enumerant, ExtendedSet, Instruction, Kind, Opcode, Operand, Quantifier, instruction, instruction_named,
    instructions,
};

//! SPIR-V's universal limits (section 2.17 of the specification). Exceeding one is a [`Fault`].

use spirv::Op;

use crate::{Fault, Opcode};

/// Words in one instruction, the first included.
pub const INSTRUCTION_WORDS: usize = 65_535;
/// Characters in a string.
pub const STRING_CHARACTERS: usize = 65_535;
/// The bound in a module's header; every id is below it.
pub const ID_BOUND: u32 = 4_194_303;
/// Members of a struct.
pub const STRUCT_MEMBERS: usize = 16_383;
/// Parameters of a function, and arguments of a call.
pub const FUNCTION_PARAMETERS: usize = 255;
/// Cases of an `OpSwitch`.
pub const SWITCH_CASES: usize = 16_383;
/// Indexes of an access chain, an `OpCompositeExtract` or an `OpCompositeInsert`.
pub const INDEXES: usize = 255;
/// Variables outside functions.
pub const GLOBAL_VARIABLES: usize = 65_535;
/// Variables in one function.
pub const LOCAL_VARIABLES: usize = 524_287;

/// An instruction of at most this many words is within every limit on one instruction.
pub(crate) const MAX_UNCHECKED_WORD_COUNT: usize = 255;

pub(crate) fn check_count(count: usize, limit: usize, what: &'static str) -> Result<(), Fault> {
    if count > limit { Err(Fault::TooMany { what, limit }) } else { Ok(()) }
}

/// Checks an instruction of `word_count` words, of which `id_count` are ids.
#[cold]
pub(crate) fn check_instruction(op: Opcode, word_count: usize, id_count: usize) -> Result<(), Fault> {
    let count_operands = |fixed_count: usize| word_count.saturating_sub(fixed_count);
    let check_indexes = |fixed_count| check_count(count_operands(fixed_count), INDEXES, "indexes in one instruction");
    match op.op() {
        Some(Op::TypeStruct) => check_count(count_operands(2), STRUCT_MEMBERS, "members in a struct"),
        Some(Op::TypeFunction) => check_count(count_operands(3), FUNCTION_PARAMETERS, "parameters in a function"),
        Some(Op::FunctionCall) => check_count(count_operands(4), FUNCTION_PARAMETERS, "arguments in a call"),
        Some(Op::Switch) => check_count(id_count.saturating_sub(2), SWITCH_CASES, "cases in a switch"),
        Some(Op::AccessChain | Op::InBoundsAccessChain | Op::CompositeExtract) => check_indexes(4),
        Some(Op::PtrAccessChain | Op::InBoundsPtrAccessChain | Op::CompositeInsert) => check_indexes(5),
        _ => Ok(()),
    }?;
    if word_count > INSTRUCTION_WORDS { Err(Fault::TooLong(op)) } else { Ok(()) }
}

//! Maps DWARF and LLVM constants to the values that both SPIR-V instruction sets use.

#![allow(non_upper_case_globals, reason = "gimli spells the constants as DWARF does")]

use gimli::constants::*;
use spirant_emit::spirv::{SourceLanguage, StorageClass};
use spirant_ir::{Field, Node};

/// SPIR-V's `DebugInfoFlags`.
pub mod flag {
    pub const LOCAL: u32 = 0x4;
    pub const DEFINITION: u32 = 0x8;
    pub const FORWARD_DECLARATION: u32 = 0x10;
    pub const STATIC_MEMBER: u32 = 0x200;
    pub const LVALUE_REFERENCE: u32 = 0x800;
    pub const RVALUE_REFERENCE: u32 = 0x1000;
    pub const OPTIMIZED: u32 = 0x2000;
}

/// LLVM's `DIFlagVector`.
pub const VECTOR_FLAG: u64 = 1 << 11;

/// The index of each bit of LLVM's `DIFlags`, and its SPIR-V flag. Both encode public as private plus protected.
const NODE_FLAGS: [(u32, u32); 13] = [
    (0, 0x2), // Private
    (1, 0x1), // Protected
    (2, flag::FORWARD_DECLARATION),
    (6, 0x20),   // Artificial
    (7, 0x40),   // Explicit
    (8, 0x80),   // Prototyped
    (10, 0x100), // ObjectPointer
    (12, flag::STATIC_MEMBER),
    (13, flag::LVALUE_REFERENCE),
    (14, flag::RVALUE_REFERENCE),
    (22, 0x8000),  // TypePassByValue
    (23, 0x10000), // TypePassByReference
    (24, 0x4000),  // EnumClass
];

/// The same for LLVM's `DISPFlags`.
const SUBPROGRAM_FLAGS: [(u32, u32); 3] = [(2, flag::LOCAL), (3, flag::DEFINITION), (4, flag::OPTIMIZED)];

#[inline]
fn map_flag_bits(bits: u64, table: &[(u32, u32)]) -> u32 {
    if bits == 0 {
        return 0;
    }
    table.iter().filter(|(index, _)| bits >> index & 1 == 1).fold(0, |flags, (_, flag)| flags | flag)
}

/// Converts the `flags` field of `node`.
#[inline]
pub fn convert_flags(node: &Node) -> u32 {
    convert_flag_bits(node.number(Field::Flags))
}

/// Converts LLVM's `DIFlags`.
#[inline]
pub fn convert_flag_bits(bits: u64) -> u32 {
    map_flag_bits(bits, &NODE_FLAGS)
}

/// Converts the `flags` and `spFlags` fields of a `DISubprogram`.
pub fn convert_subprogram_flags(node: &Node) -> u32 {
    convert_flags(node) | map_flag_bits(node.number(Field::SpFlags), &SUBPROGRAM_FLAGS)
}

pub fn get_tag(node: &Node) -> DwTag {
    node.number(Field::Tag).try_into().map_or(DW_TAG_null, DwTag)
}

/// Converts a `DW_ATE_*` value to a `DebugBaseTypeAttributeEncoding`.
pub fn convert_encoding(encoding: u64) -> u32 {
    match encoding.try_into().map(DwAte) {
        Ok(DW_ATE_address) => 1,
        Ok(DW_ATE_boolean) => 2,
        Ok(DW_ATE_float) => 3,
        Ok(DW_ATE_signed) => 4,
        Ok(DW_ATE_signed_char) => 5,
        Ok(DW_ATE_unsigned | DW_ATE_UTF) => 6,
        Ok(DW_ATE_unsigned_char) => 7,
        _ => 0,
    }
}

/// Converts `tag` to a `DebugTypeQualifier` value, if it is a qualifier.
pub fn convert_qualifier(tag: DwTag) -> Option<u32> {
    let qualifiers = [DW_TAG_const_type, DW_TAG_volatile_type, DW_TAG_restrict_type, DW_TAG_atomic_type];
    qualifiers.iter().position(|&qualifier| qualifier == tag).map(|index| index as u32)
}

/// Converts a `DW_LANG_*` value to the language in which a debugger should evaluate expressions.
pub fn convert_language(language: u64) -> SourceLanguage {
    match language.try_into().map(DwLang) {
        Ok(DW_LANG_C89 | DW_LANG_C | DW_LANG_C99 | DW_LANG_C11 | DW_LANG_C17 | DW_LANG_OpenCL) => {
            SourceLanguage::OpenCL_C
        }
        Ok(
            DW_LANG_C_plus_plus
            | DW_LANG_C_plus_plus_03
            | DW_LANG_C_plus_plus_11
            | DW_LANG_C_plus_plus_14
            | DW_LANG_C_plus_plus_17
            | DW_LANG_C_plus_plus_20
            | DW_LANG_HIP,
        ) => SourceLanguage::CPP_for_OpenCL,
        _ => SourceLanguage::Unknown,
    }
}

/// Converts a `dwarfAddressSpace` other than the default.
pub fn convert_address_space(address_space: u64) -> Option<StorageClass> {
    match address_space {
        1 | 5 | 6 => Some(StorageClass::CrossWorkgroup),
        2 => Some(StorageClass::UniformConstant),
        3 => Some(StorageClass::Workgroup),
        4 => Some(StorageClass::Generic),
        _ => None,
    }
}

/// The DWARF and LLVM expression operations, as the elements of a `DIExpression`.
pub mod operation {
    use gimli::constants::*;

    pub const DEREF: u64 = DW_OP_deref.0 as u64;
    pub const PLUS_UCONST: u64 = DW_OP_plus_uconst.0 as u64;
    pub const CONSTU: u64 = DW_OP_constu.0 as u64;
    pub const SWAP: u64 = DW_OP_swap.0 as u64;
    pub const XDEREF: u64 = DW_OP_xderef.0 as u64;
    pub const STACK_VALUE: u64 = DW_OP_stack_value.0 as u64;
    pub const LLVM_FRAGMENT: u64 = 0x1000;
    pub const LLVM_ARG: u64 = 0x1005;

    /// Each operation and its operand count, indexed by its SPIR-V `DebugOperation` value.
    pub const SUPPORTED: [(u64, usize); 10] = [
        (DEREF, 0),
        (DW_OP_plus.0 as u64, 0),
        (DW_OP_minus.0 as u64, 0),
        (PLUS_UCONST, 1),
        (DW_OP_bit_piece.0 as u64, 2),
        (SWAP, 0),
        (XDEREF, 0),
        (STACK_VALUE, 0),
        (CONSTU, 1),
        (LLVM_FRAGMENT, 2),
    ];
}

//! The values of the named constants in debug nodes.

use hashbrown::HashMap;
use std::sync::LazyLock;

macro_rules! constants {
    ($($prefix:literal: $($name:ident $value:literal)*;)*) => {
        [$($((concat!($prefix, stringify!($name)), $value),)*)*]
    };
}

/// Returns the value of `name`. An unknown name with a known prefix is from a vendor or a newer version: it gives no
/// flag, or else a code that has no meaning.
pub(super) fn get_value(name: &str) -> Option<u64> {
    const UNKNOWN_CODE: u64 = 0xffff;
    static VALUES: LazyLock<HashMap<&str, u16>> = LazyLock::new(collect_dwarf_constants);
    let has_prefix = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    Some(match name {
        "false" | "NoDebug" => 0,
        "true" | "FullDebug" => 1,
        "LineTablesOnly" => 2,
        "DebugDirectivesOnly" => 3,
        _ if has_prefix(&["DW_TAG_", "DW_OP_", "DW_ATE_", "DW_LANG_"]) => {
            VALUES.get(name).map_or(UNKNOWN_CODE, |&it| it.into())
        }
        _ if has_prefix(&["DW_VIRTUALITY_"]) => VALUES.get(name).map_or(0, |&value| value.into()),
        _ if has_prefix(&["DIFlag"]) => get_flag(&name["DIFlag".len()..]),
        _ if has_prefix(&["DISPFlag"]) => get_subprogram_flag(&name["DISPFlag".len()..]),
        _ => return None,
    })
}

/// `gimli` maps codes to names, so this inverts it over the ranges that LLVM uses, and adds what `gimli` lacks.
fn collect_dwarf_constants() -> HashMap<&'static str, u16> {
    let additions = constants! {
        "DW_TAG_": LLVM_ptrauth_type 0x4300 LLVM_annotation 0x6000;
        "DW_OP_LLVM_": fragment 0x1000 convert 0x1001 tag_offset 0x1002 entry_value 0x1003 implicit_pointer 0x1004
            arg 0x1005 extract_bits_sext 0x1006 extract_bits_zext 0x1007;
        "DW_LANG_": HIP 0x30 Assembly 0x31 C_sharp 0x32 Mojo 0x33 GLSL 0x34 GLSL_ES 0x35 HLSL 0x36 OpenCL_CPP 0x37
            CPP_for_OpenCL 0x38 SYCL 0x39 Metal 0x3d Ruby 0x40 Move 0x41 Hylo 0x42;
    };
    let get_names = |code: u8| {
        let (tag, language) = (gimli::DwTag(code.into()), gimli::DwLang(code.into()));
        let (operation, encoding, virtuality) = (gimli::DwOp(code), gimli::DwAte(code), gimli::DwVirtuality(code));
        let names = [
            tag.static_string(),
            language.static_string(),
            operation.static_string(),
            encoding.static_string(),
            virtuality.static_string(),
        ];
        names.map(|name| (name, code.into()))
    };
    let gnu_tags = (0x4100..0x4110).map(|code| (gimli::DwTag(code).static_string(), code));
    let known = (0..=u8::MAX).flat_map(get_names).chain(gnu_tags).filter_map(|(name, code)| Some((name?, code)));
    known.chain(additions).collect()
}

/// Declares a function that maps the name of a flag to its bits, or to 0 if it is unknown.
macro_rules! flag_table {
    ($function:ident: $($name:ident $value:literal)*) => {
        fn $function(name: &str) -> u64 {
            match name {
                $(stringify!($name) => $value,)*
                _ => 0,
            }
        }
    };
}

flag_table! {
    get_flag: Private 0x1 Protected 0x2 Public 0x3 FwdDecl 0x4 AppleBlock 0x8 ReservedBit4 0x10 Virtual 0x20
    Artificial 0x40 Explicit 0x80 Prototyped 0x100 ObjcClassComplete 0x200 ObjectPointer 0x400 Vector 0x800
    StaticMember 0x1000 LValueReference 0x2000 RValueReference 0x4000 ExportSymbols 0x8000 SingleInheritance 0x10000
    MultipleInheritance 0x20000 VirtualInheritance 0x30000 IntroducedVirtual 0x40000 BitField 0x80000 NoReturn 0x100000
    TypePassByValue 0x400000 TypePassByReference 0x800000 EnumClass 0x1000000 Thunk 0x2000000 NonTrivial 0x4000000
    BigEndian 0x8000000 LittleEndian 0x10000000 AllCallsDescribed 0x20000000 NameIsSimplified 0x40000000
    IndirectVirtualBase 0x24
}

flag_table! {
    get_subprogram_flag: Virtual 0x1 PureVirtual 0x2 LocalToUnit 0x4 Definition 0x8 Optimized 0x10 Pure 0x20
    Elemental 0x40 Recursive 0x80 MainSubprogram 0x100 Deleted 0x200 ObjCDirect 0x800
}

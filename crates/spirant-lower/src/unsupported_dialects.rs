//! Rejects the vendor dialects that are not translated, so that their meaning is never dropped silently.
//!
//! Only constructs that change results are listed. A hint, such as an FPGA annotation, is dropped.

use spirant_ir::{Module, Result, bail};

/// The name prefixes of functions, each with its dialect.
const FUNCTION_PREFIXES: [(&str, &str); 5] = [
    ("__builtin_spirv_", "conversions of 4- and 8-bit floats"),
    ("__spirv_Fixed", "arbitrary-precision fixed point"),
    ("__spirv_ArbitraryFloat", "arbitrary-precision floats"),
    ("intel_arbitrary_", "arbitrary-precision numbers"),
    ("llvm.amdgcn.", "AMD's flavor of SPIR-V"),
];

/// The vector-compute attributes that change results, each with what it controls.
const SEMANTIC_ATTRIBUTES: [(&str, &str); 8] = [
    ("VCFloatControl", "rounding and denormal modes"),
    ("VCSLMSize", "the size of local memory"),
    ("VCNamedBarrierCount", "the number of named barriers"),
    ("VCGlobalVariable", "the storage of a variable"),
    ("VCByteOffset", "the address of a variable"),
    ("VCVolatile", "the accesses to a variable"),
    ("VCSIMTCall", "the calling convention"),
    ("VCMediaBlockIO", "the accesses to an image"),
];

pub(crate) fn check_attributes(module: &Module) -> Result<()> {
    let mut keys = module.attributes.iter().flat_map(|list| &list.strings).map(|pair| module.bytes(pair.0));
    match keys.find_map(|key| SEMANTIC_ATTRIBUTES.iter().find(|row| row.0.as_bytes() == key)) {
        Some((name, effect)) => {
            bail!(Unsupported, "vector-compute attribute \"{name}\", which sets {effect}, is unsupported")
        }
        None => Ok(()),
    }
}

/// Checks the name of a function that is called and not defined.
pub(crate) fn check_import(name: &[u8]) -> Result<()> {
    let unmangled =
        name.strip_prefix(b"_Z").map(|rest| &rest[rest.iter().take_while(|byte| byte.is_ascii_digit()).count()..]);
    match FUNCTION_PREFIXES.iter().find(|row| unmangled.unwrap_or(name).starts_with(row.0.as_bytes())) {
        Some((_, dialect)) => {
            bail!(Unsupported, "function {} is for {dialect}, which is unsupported", name.escape_ascii())
        }
        None => Ok(()),
    }
}

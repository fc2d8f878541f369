//! Recognizes the modules and declarations of CUDA and Rust, for both builtin resolution and the dialect passes.

use spirant_ir::{FunctionFlags, GlobalId, Module};

/// Whether `module` is in CUDA's dialect.
pub(crate) fn is_cuda_module(module: &Module) -> bool {
    module.triple.starts_with("nvptx")
}

/// The crates of Rust's standard library. `__rustc` has the symbol of the panic handler.
const RUST_RUNTIME_CRATES: [&[u8]; 4] = [b"core", b"alloc", b"std", b"__rustc"];

/// Whether `id` declares a function of Rust's standard library that never returns, and so panics or ends the process.
pub(crate) fn is_rust_panic(module: &Module, id: GlobalId) -> bool {
    !module.global(id).is_definition()
        && module.attributes_of(id).flags.contains(FunctionFlags::NO_RETURN)
        && get_mangled_crate(module.name(id)).is_some_and(|name| RUST_RUNTIME_CRATES.contains(&name))
}

/// Returns the first crate in a mangled name: a length and an identifier, which follow `_ZN` in the legacy mangling, and
/// `C` and a disambiguator in v0. In v0, `_` separates the length from an identifier that starts with `_`.
fn get_mangled_crate(name: &[u8]) -> Option<&[u8]> {
    let name = str::from_utf8(name).ok()?;
    let path =
        name.strip_prefix("_ZN").or_else(|| Some(name.strip_prefix("_R")?.split_once("Cs")?.1.split_once('_')?.1))?;
    let (length, rest) = path.split_at(path.find(|character: char| !character.is_ascii_digit())?);
    rest.strip_prefix('_').unwrap_or(rest).as_bytes().get(..length.parse().ok()?)
}

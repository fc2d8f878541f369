//! Converts LLVM names to SPIR-V strings.

use std::borrow::Cow;

const MAX_NAME_BYTES: usize = 16_000;

/// Converts a name that has no semantics: truncates it at a NUL or at [`MAX_NAME_BYTES`], and replaces invalid UTF-8.
pub(crate) fn sanitize_name(name: &[u8]) -> Cow<'_, str> {
    let name = &name[..name.len().min(MAX_NAME_BYTES)];
    let name = &name[..memchr::memchr(0, name).unwrap_or(name.len())];
    // The strict check is several times faster than the lossy conversion.
    str::from_utf8(name).map_or_else(|_| String::from_utf8_lossy(name), Cow::Borrowed)
}

//! The messages for valid constructs that have no translation, which both readers share.

pub(crate) const FUNCLETS: &str =
    "Windows exception handling is unsupported; compile with -fno-exceptions or -Cpanic=abort";
pub(crate) const INDIRECT_BRANCH: &str = "indirectbr (computed goto) is unsupported";
pub(crate) const CALL_BRANCH: &str = "callbr (asm goto) is unsupported";
pub(crate) const SCALABLE_VECTORS: &str = "scalable vectors";
pub(crate) const X86_TYPES: &str = "x86_mmx and x86_amx types";

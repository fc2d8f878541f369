//! How the intrinsics of older versions of LLVM differ from those of LLVM 22.

use spirant_ir::{Intrinsic, Ty};

/// Old name prefixes and their replacements. The first match applies.
const RENAMED_PREFIXES: [(&str, &str); 5] = [
    ("experimental.vector.reduce.v2.", "vector.reduce."),
    ("experimental.vector.", "vector."),
    ("experimental.stepvector", "stepvector"),
    ("invariant.group.barrier", "launder.invariant.group"),
    ("flt.rounds", "get.rounding"),
];

/// The intrinsic that a function named `symbol` declares, in any version.
pub(crate) fn find_intrinsic(symbol: &[u8]) -> Option<Intrinsic> {
    let base = Intrinsic::base_name(symbol)?;
    Intrinsic::from_name(base).or_else(|| {
        let name = symbol.strip_prefix(b"llvm.")?;
        let (new, rest) =
            RENAMED_PREFIXES.iter().find_map(|(old, new)| Some((new, name.strip_prefix(old.as_bytes())?)))?;
        Intrinsic::from_symbol(&[b"llvm.", new.as_bytes(), rest].concat())
    })
}

/// How the arguments of an old call differ from the current signature.
#[derive(Clone, Copy)]
pub(crate) enum SignatureChange {
    /// The argument at this index is the alignment of the pointers.
    AlignArgument(usize),
    /// A size precedes the pointer of a lifetime marker.
    SizeArgument,
    /// The arguments are padded with zeros to this count. Their type defaults to that of the second argument.
    MissingArguments(Option<Ty>, usize),
}

/// The change that a call of `id` with `arg_count` arguments needs, if any.
#[inline]
pub(crate) fn find_signature_change(id: Intrinsic, arg_count: usize) -> Option<SignatureChange> {
    use Intrinsic::*;
    Some(match (id, arg_count) {
        (MaskedLoad | MaskedGather, 4) => SignatureChange::AlignArgument(1),
        (MaskedStore | MaskedScatter, 4) => SignatureChange::AlignArgument(2),
        (Memcpy | Memmove | Memset, 5) => SignatureChange::AlignArgument(3),
        (LifetimeStart | LifetimeEnd, 2) => SignatureChange::SizeArgument,
        (Ctlz | Cttz, 1) => SignatureChange::MissingArguments(Some(Ty::I1), 2),
        (ObjectSize, 2 | 3) => SignatureChange::MissingArguments(Some(Ty::I1), 4),
        (VarAnnotation | PtrAnnotation, 4) => SignatureChange::MissingArguments(None, 5),
        _ => return None,
    })
}

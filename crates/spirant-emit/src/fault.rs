//! The errors of the emitter.

use std::{fmt, io};

use crate::grammar::{Enumerant, Kind};
use crate::{Extension, Opcode, Version, limits};

/// Why a module cannot be emitted.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// A feature requires a version or an extension that [`Allowed`](crate::Allowed) excludes. At least one is `Some`.
    #[error("{feature} needs {}", format_alternatives(*version, *extension))]
    NotAllowed {
        /// The feature.
        feature: Feature,
        /// The first version that supports it.
        version: Option<Version>,
        /// An extension that enables it.
        extension: Option<Extension>,
    },
    /// A feature is available only to shaders.
    #[error("{0} is not available to OpenCL kernels")]
    NotForKernels(Feature),
    /// A feature is available only to kernels.
    #[error("{0} is not available to Vulkan shaders")]
    NotForShaders(Feature),
    /// An instruction was removed before the module's version.
    #[error("{op} does not exist after SPIR-V {last_version}, but the module needs {version}")]
    Removed {
        /// The instruction.
        op: Opcode,
        /// The last version that supports it.
        last_version: Version,
        /// The version that the rest of the module requires.
        version: Version,
    },
    /// The opcode is unknown, or the operands do not match its grammar.
    #[error("the operands of {0} do not match the SPIR-V grammar")]
    Malformed(Opcode),
    /// An instruction has more words than its first word can count.
    #[error("{0} exceeds SPIR-V's limit of {max} words", max = limits::INSTRUCTION_WORDS)]
    TooLong(Opcode),
    /// One of SPIR-V's universal limits was exceeded.
    #[error("SPIR-V allows at most {limit} {what}")]
    TooMany {
        /// The counted items, such as "members in a struct".
        what: &'static str,
        /// The maximum count.
        limit: usize,
    },
    /// A string contains a NUL, which would terminate it early.
    #[error("a SPIR-V string cannot contain a NUL character")]
    NulInString,
    /// The module has more ids than SPIR-V allows.
    #[error("the module's ids exceed SPIR-V's bound of {}", limits::ID_BOUND)]
    IdBound,
    /// An id came from another fragment, or from before a commit.
    #[error("an id was used outside the fragment that created it")]
    ForeignId,
    /// The module was used after it was finished, or after an incomplete commit.
    #[error("the module is already finished, or an earlier commit is incomplete")]
    Closed,
    /// Reading or writing failed.
    #[error("cannot write {place}: {source}")]
    Io {
        /// The file that failed.
        place: IoPlace,
        /// The underlying error.
        source: io::Error,
    },
}

fn format_alternatives(version: Option<Version>, extension: Option<Extension>) -> String {
    let version = version.map(|version| format!("SPIR-V {version}"));
    let extension = extension.map(|extension| format!("the extension {extension}"));
    version.into_iter().chain(extension).collect::<Vec<_>>().join(" or ")
}

/// The file of a [`Fault::Io`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IoPlace {
    /// A file in the temporary directory, which large sections spill to.
    Temporary,
    /// The writer that receives the module.
    Output,
}

impl IoPlace {
    pub(crate) fn into_error_mapper(self) -> impl Fn(io::Error) -> Fault {
        move |source| Fault::Io { place: self, source }
    }
}

impl fmt::Display for IoPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Temporary => write!(f, "to the temporary directory {}", tempfile::env::temp_dir().display()),
            Self::Output => f.write_str("the output"),
        }
    }
}

/// The part of SPIR-V that caused a [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// An instruction.
    Instruction(Opcode),
    /// An enumerant: a decoration, a storage class, a capability and so on.
    Enumerant(Kind, &'static Enumerant),
    /// Any other feature, described as text.
    Other(&'static str),
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Instruction(op) => op.fmt(f),
            Self::Enumerant(kind, enumerant) => write!(f, "{} {}", kind.name(), enumerant.name()),
            Self::Other(text) => f.write_str(text),
        }
    }
}

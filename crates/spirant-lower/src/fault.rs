//! Converts the emitter's faults to errors, with the option that would allow the construct.

use spirant_emit::Fault;
use spirant_ir::{Error, ErrorKind, error};

/// The error for a fault of the emitter.
#[cold]
pub fn convert_fault(fault: Fault) -> Error {
    let kind = match &fault {
        Fault::NotAllowed { version, extension, .. } => {
            let version = version.map(|version| format!("Options::max_version = {version}"));
            let extension = extension.map(|extension| format!("Options::extensions += {extension}"));
            let options: Vec<_> = version.into_iter().chain(extension).collect();
            return error!(NotAllowed, "{fault}; allow it with {}", options.join(" or "));
        }
        Fault::TooLong(_) | Fault::TooMany { .. } | Fault::IdBound => ErrorKind::Limit,
        Fault::Io { .. } => ErrorKind::Io,
        Fault::Malformed(_) => ErrorKind::Invalid,
        _ => ErrorKind::Unsupported,
    };
    Error::new(kind, fault.to_string())
}

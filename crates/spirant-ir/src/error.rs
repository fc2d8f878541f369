//! The error of every stage: one pointer wide. The code that detects it sets the message; callers add the location.

use crate::ProgramFeatures;
use std::fmt;

/// The result of anything that can fail on input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns early with an [`Error`] of the given [`ErrorKind`] and a formatted message.
#[macro_export]
macro_rules! bail {
    ($kind:ident, $($message:tt)*) => { return Err($crate::error!($kind, $($message)*)) };
}

/// Makes an [`Error`] of the given [`ErrorKind`] with a formatted message.
#[macro_export]
macro_rules! error {
    ($kind:ident, $($message:tt)*) => { $crate::Error::format($crate::ErrorKind::$kind, format_args!($($message)*)) };
}

/// The category of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Reading the input, or writing the output or a temporary file, failed.
    Io,
    /// The input is something other than LLVM IR.
    NotIr,
    /// The bitcode is corrupt, or the text has a syntax error.
    Malformed,
    /// The input parses, but violates a rule of LLVM IR or of a builtin.
    Invalid,
    /// The triple or data layout is missing, or is not for SPIR-V.
    Target,
    /// The IR is valid, but has no translation.
    Unsupported,
    /// The IR has a translation that the options do not allow. The message names the field of `Options`.
    NotAllowed,
    /// The input exceeds one of the [`limits`](crate::limits), or one of SPIR-V's.
    Limit,
    /// The translation does not fit in the memory limit.
    Memory,
    /// The inputs cannot be linked.
    Link,
}

/// A position in textual IR, with the line itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// The line number, from 1.
    pub line: u64,
    /// The column in characters, from 1.
    pub column: u64,
    /// The line without its ending, or a part of it around the column if it is very long.
    pub text: String,
    /// The byte in `text` that the column points at.
    pub mark: usize,
}

/// The location of an error, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The name of the input.
    pub file: Option<String>,
    /// The position, if the input is text.
    pub source: Option<SourceLine>,
    /// The function or variable.
    pub symbol: Option<String>,
    /// The instruction, written as IR.
    pub instruction: Option<String>,
    /// `file:line:column` in the program that the IR was compiled from, if it has debug info.
    pub debug_location: Option<String>,
    /// The [`Inst::origin`](crate::Inst::origin) of the instruction, from which the other fields are filled in.
    #[doc(hidden)]
    pub origin: Option<u32>,
}

/// Why a translation failed.
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    location: Place,
    required_features: ProgramFeatures,
}

impl Error {
    /// Creates an error without a location.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            location: Place::default(),
            required_features: ProgramFeatures::empty(),
        }))
    }

    #[cold]
    #[doc(hidden)]
    pub fn format(kind: ErrorKind, message: fmt::Arguments) -> Self {
        Self::new(kind, fmt::format(message))
    }

    /// A request to start the translation again with `features`.
    #[cold]
    #[doc(hidden)]
    pub fn restart(features: ProgramFeatures) -> Self {
        let mut error = Self::new(ErrorKind::Unsupported, format!("the program requires {features:?}"));
        error.0.required_features = features;
        error
    }

    /// The features of a [`restart`](Self::restart); empty for any other error.
    #[doc(hidden)]
    pub fn required_features(&self) -> ProgramFeatures {
        self.0.required_features
    }

    /// The category of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The message, without the location.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The location.
    pub fn place(&self) -> &Place {
        &self.0.location
    }

    /// Calls `locate` to fill in fields of the location.
    #[cold]
    pub fn located(mut self, locate: impl FnOnce(&mut Place)) -> Self {
        locate(&mut self.0.location);
        self
    }

    /// Locates the error at the instruction with this `origin`, unless it already has one.
    #[cold]
    pub fn at(self, origin: u32) -> Self {
        self.located(|location| _ = location.origin.get_or_insert(origin))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Place { file, source, symbol, instruction, debug_location, origin: _ } = self.place();
        match (file, source) {
            (Some(file), Some(source)) => write!(f, "{file}:{}:{}: ", source.line, source.column)?,
            (None, Some(source)) => write!(f, "{}:{}: ", source.line, source.column)?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, None) => {}
        }
        if let Some(symbol) = symbol {
            write!(f, "in @{symbol}: ")?;
        }
        f.write_str(self.message())?;
        if let Some(source) = source {
            let before = source.text.get(..source.mark).unwrap_or(&source.text);
            let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
            write!(f, "\n  | {}\n  | {indent}^", source.text)?;
        } else if let Some(instruction) = instruction {
            write!(f, "\n  | {instruction}")?;
        }
        if let Some(location) = debug_location {
            write!(f, "\n  compiled from {location}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

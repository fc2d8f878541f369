//! The immediate fields of the operations that name a SPIR-V instruction or type. Readers never produce them.

use spirant_grammar::{ExtendedSet, Opcode};
use std::fmt;

/// The instruction of an [`Op::Spirv`](crate::Op::Spirv), by its number in the SPIR-V grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpirvOp {
    /// A core instruction.
    Core(u16),
    /// An instruction of `OpenCL.std`.
    OpenCl(u16),
    /// A core conversion instruction and its decorations.
    Conversion {
        /// The opcode.
        opcode: u8,
        /// Whether the result has the `SaturatedConversion` decoration.
        saturated: bool,
        /// The operand of the `FPRoundingMode` decoration.
        rounding: Option<RoundingMode>,
    },
}

impl fmt::Display for SpirvOp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Core(opcode) => Opcode(opcode).fmt(f),
            Self::OpenCl(number) => match ExtendedSet::OpenClStd.instruction(number.into()) {
                Some(instruction) => write!(f, "OpenCL.std.{}", instruction.name()),
                None => write!(f, "OpenCL.std.{number}"),
            },
            Self::Conversion { opcode, saturated, rounding } => {
                let suffixes = saturated.then_some("sat").into_iter().chain(rounding.map(RoundingMode::name));
                Opcode(opcode.into()).fmt(f)?;
                suffixes.into_iter().try_for_each(|suffix| write!(f, "_{suffix}"))
            }
        }
    }
}

keywords! {
    /// A rounding mode, in the order of SPIR-V's `FPRoundingMode`.
    pub enum RoundingMode {
        NearestEven = "rte", TowardZero = "rtz", TowardPositive = "rtp", TowardNegative = "rtn",
    }
}

keywords! {
    /// The storage class that an [`Op::TypedPointer`](crate::Op::TypedPointer) gives its result. `Any` and `Writable`
    /// keep the operand's; `Writable` rejects a read-only one. `Constant` takes a string literal in any address space, and gives
    /// the address of its contents in constant memory.
    pub enum PointerStorage {
        Any = "any", Writable = "writable", Private = "private", Global = "global", Local = "local", Generic = "generic",
        Constant = "constant",
    }
}

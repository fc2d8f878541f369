//! The attributes of a function declaration that affect its translation. The others are dropped when read.

use crate::{Align, Str, Ty};

bitflags::bitflags! {
    /// Attributes of a function.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FunctionFlags: u8 {
        /// `alwaysinline`
        const ALWAYS_INLINE = 1;
        /// `noinline`
        const NO_INLINE = 1 << 1;
        /// `optnone`
        const OPT_NONE = 1 << 2;
        /// `readnone`, or `memory(none)`.
        const READ_NONE = 1 << 3;
        /// `readonly`, or a `memory` that reads something and writes nothing.
        const READ_ONLY = 1 << 4;
        /// `noreturn`
        const NO_RETURN = 1 << 5;
        /// `convergent`
        const CONVERGENT = 1 << 6;
    }
}

bitflags::bitflags! {
    /// Attributes of a parameter or a result.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ParamFlags: u16 {
        /// `zeroext`
        const ZERO_EXT = 1;
        /// `signext`
        const SIGN_EXT = 1 << 1;
        /// `byval`
        const BY_VAL = 1 << 2;
        /// `sret`
        const SRET = 1 << 3;
        /// `byref`
        const BY_REF = 1 << 4;
        /// `noalias`
        const NO_ALIAS = 1 << 5;
        /// `nocapture`, or `captures(none)`.
        const NO_CAPTURE = 1 << 6;
        /// `readonly`
        const READ_ONLY = 1 << 7;
        /// `readnone`
        const READ_NONE = 1 << 8;
        /// `zeroext`, `signext`, `byval`, `sret` and `byref`: the attributes that affect how a value is passed.
        const ABI = 0x1f;
    }
}

/// The attributes of one parameter, or of the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ParamAttributes {
    /// The attributes without an argument.
    pub flags: ParamFlags,
    /// The argument of `align`.
    pub align: Option<Align>,
    /// The argument of `byval`, `sret` or `byref`.
    pub pointee: Option<Ty>,
    /// The argument of `dereferenceable`, or 0.
    pub dereferenceable: u64,
}

impl ParamAttributes {
    /// The attributes that affect how the value is passed; `None` if there are none.
    #[inline]
    pub fn to_abi_attributes(self) -> Option<Self> {
        let flags = self.flags & ParamFlags::ABI;
        (!flags.is_empty()).then(|| Self { flags, align: self.pointee.and(self.align), dereferenceable: 0, ..self })
    }
}

/// The [ABI attributes](ParamFlags::ABI) that a call gives to one operand or to its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallSiteAttributes {
    /// The origin of the call.
    pub origin: u32,
    /// The index of the argument, from 0; `None` for the result.
    pub argument: Option<u32>,
    /// The flags, with the pointee type and alignment of `byval`, `sret` or `byref`.
    pub attributes: ParamAttributes,
}

/// The attributes of a function, its result and its parameters. Many functions share one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes {
    /// The function attributes without an argument.
    pub flags: FunctionFlags,
    /// The `"key"="value"` attributes of the function or variable.
    pub strings: Vec<(Str, Str)>,
    /// The attributes of the result.
    pub result: ParamAttributes,
    /// The attributes of each parameter. The list may be shorter than the parameters.
    pub params: Vec<ParamAttributes>,
}

impl Attributes {
    /// The size of the attributes in bytes, including their lists.
    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.params) + size_of_val(&*self.strings)
    }

    /// The attributes of the parameter at `index`.
    #[inline]
    pub fn param(&self, index: usize) -> ParamAttributes {
        self.params.get(index).copied().unwrap_or_default()
    }
}

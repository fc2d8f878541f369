//! The variables and constants that functions refer to, and that are defined once every function is lowered.

use super::{ChannelType, ImageType};
use crate::{ProgramContext, SyntheticSymbol};
use spirant_grammar::spirv::StorageClass;
use spirant_ir::{Align, Ty};
use spirant_link::Symbol;

/// A synthetic symbol of the Vulkan target.
///
/// The symbol of a global variable is an `i32` constant too: its byte offset in the data buffer or in
/// [`Array::SharedLocal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum VulkanSymbol {
    /// A variable that is an array of `element`s.
    Array { array: Array, element: Ty },
    /// The `i32` byte offset of a function's frame in [`Array::Stack`].
    Frame { function: Symbol, size: u32, align: Align },
    /// The dynamic local memory with this slot number. Like a variable, it is an offset in [`Array::SharedLocal`].
    DynamicLocal(u8),
    /// The `i32` byte offset of dynamic local memory that follows this much other local memory.
    DynamicOffset(LocalSize),
    /// An `i32` specialization constant.
    SpecConstant(SpecConstant),
    /// An array in workgroup memory with one element of this type for each work-item.
    GroupScratch(Ty),
    /// An image descriptor. `is_optional` says that a launch may leave it empty, or bind an image of another type.
    Image { binding: u32, ty: ImageType, channel_type: ChannelType, is_optional: bool },
    /// The storage buffer that `printf` appends to.
    PrintfBuffer,
    /// The `i32` id of a format with the sizes of its arguments, or of a string.
    Printf(PrintfLayout),
}

/// A format and the sizes of its arguments, as a list that is linked from its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum PrintfLayout {
    /// `None` if the format is the first argument.
    Format(Option<StringLiteral>),
    Argument {
        preceding: Symbol,
        size: u32,
    },
}

/// The text at a byte offset in a constant variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct StringLiteral {
    pub variable: Symbol,
    pub offset: u32,
}

/// What an array variable holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Array {
    /// The private memory whose address can reach another function.
    Stack,
    /// The workgroup memory whose address can reach another function.
    SharedLocal,
    /// Workgroup memory that only the entry point `function` accesses. `index` numbers the arrays of that function.
    Local { function: Symbol, index: u32, size: LocalSize, is_zeroed: bool },
    /// A copy in the module of a small constant variable.
    Table(Symbol),
    /// The push constants of a kernel.
    PushConstants(Symbol),
    /// The uniform buffer of a kernel.
    Uniforms(Symbol),
    /// A private copy of the push constants that all kernels have, for the functions that entry points call.
    ModuleConstants,
}

impl Array {
    /// The storage class of the variable.
    pub fn storage_class(self) -> StorageClass {
        match self {
            Self::Stack | Self::Table(_) | Self::ModuleConstants => StorageClass::Private,
            Self::SharedLocal | Self::Local { .. } => StorageClass::Workgroup,
            Self::PushConstants(_) => StorageClass::PushConstant,
            Self::Uniforms(_) => StorageClass::Uniform,
        }
    }
}

/// A specialization constant that the host sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpecConstant {
    /// The work-group size in this dimension.
    WorkgroupSize(u8),
    /// The result of `get_work_dim`.
    WorkDim,
    /// The size in bytes of the dynamic local memory with this slot number.
    DynamicLocalBytes(u8),
}

/// A size of local memory: the static bytes, followed by each slot at a multiple of [`Self::SLOT_ALIGNMENT`].
///
/// Slot 0 is the `extern __shared__` memory, and slot `n` is the `n`th local-memory argument of a kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LocalSize {
    /// The bytes whose number is known.
    pub static_bytes: u32,
    /// One bit for each slot.
    pub slots: u64,
}

impl LocalSize {
    /// The alignment of OpenCL C's largest type.
    pub const SLOT_ALIGNMENT: u32 = 128;

    /// The numbers of the slots, in ascending order.
    pub fn iter_slots(self) -> impl Iterator<Item = u8> {
        (0..u64::BITS as u8).filter(move |slot| self.slots >> slot & 1 == 1)
    }
}

impl ProgramContext<'_> {
    /// Returns the symbol of `synthetic`.
    pub fn intern_vulkan_symbol(&self, synthetic: VulkanSymbol) -> Symbol {
        self.synthetic_symbols.intern(SyntheticSymbol::Vulkan(synthetic))
    }

    /// Returns what `symbol` is; `None` unless it is a synthetic symbol of the Vulkan target.
    pub fn get_vulkan_symbol(&self, symbol: Symbol) -> Option<VulkanSymbol> {
        match self.synthetic_symbols.get(symbol)? {
            SyntheticSymbol::Vulkan(synthetic) => Some(synthetic),
            _ => None,
        }
    }
}

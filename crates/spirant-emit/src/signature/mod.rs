//! The host's view of a module: kernel signatures and specialization constants.
//!
//! The translator fills these in from LLVM IR, and the loader from SPIR-V. Both classify a parameter as a [`Param`].

mod vulkan;

use std::fmt;

pub use vulkan::*;

/// The `SpecId` of the 32-bit length in bytes of the `Workgroup` array that all `extern __shared__` arrays alias.
pub const SHARED_MEMORY_SPEC_ID: u32 = 0x7fff_0000;

/// The attribute whose argument, in parentheses, is [`Kernel::required_sub_group_size`].
pub const SUB_GROUP_SIZE_ATTRIBUTE: &str = "intel_reqd_sub_group_size";
/// The attribute for [`Kernel::requires_linear_sub_groups`].
pub const LINEAR_SUB_GROUPS_ATTRIBUTE: &str = "linear_sub_groups";
/// The attribute whose argument is [`Kernel::max_work_group_size`].
pub const MAX_WORK_GROUP_SIZE_ATTRIBUTE: &str = "max_work_group_size";
/// In an OpenCL module, the start of an `OpString` that continues with a kernel's attributes, a dot and its name.
pub const ATTRIBUTES_STRING_PREFIX: &str = "kernel_attributes.";

/// A kernel of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// The entry point's name.
    pub name: String,
    /// Its arguments.
    pub arguments: Vec<Argument>,
    /// The work-group size that every launch must use, if there is one.
    pub required_work_group_size: Option<[u32; 3]>,
    /// The subgroup size that it must run with, if there is one.
    pub required_sub_group_size: Option<u32>,
    /// Whether each subgroup must have consecutive local linear ids, as a warp of CUDA does. Some devices start a
    /// subgroup in each row of a work-group.
    pub requires_linear_sub_groups: bool,
    /// The maximum number of work-items in a work-group, if the kernel has one.
    pub max_work_group_size: Option<u32>,
    /// The total size of the local memory variables that it reaches. This excludes local memory arguments, dynamic
    /// local memory, and any padding that a driver adds.
    pub local_memory_bytes: u64,
    /// Whether it reaches the array whose size is the specialization constant [`SHARED_MEMORY_SPEC_ID`].
    pub uses_dynamic_local_memory: bool,
}

impl Kernel {
    /// Describes a kernel with no required work-group size and no local memory variables.
    pub fn new(name: String, arguments: Vec<Argument>) -> Self {
        Self {
            name,
            arguments,
            required_work_group_size: None,
            required_sub_group_size: None,
            requires_linear_sub_groups: false,
            max_work_group_size: None,
            local_memory_bytes: 0,
            uses_dynamic_local_memory: false,
        }
    }

    /// Returns the requirements on a launch that the module states as text, separated by spaces.
    pub fn format_attributes(&self) -> String {
        let attributes = [
            self.required_sub_group_size.map(|size| format!("{SUB_GROUP_SIZE_ATTRIBUTE}({size})")),
            self.requires_linear_sub_groups.then(|| LINEAR_SUB_GROUPS_ATTRIBUTE.to_owned()),
            self.max_work_group_size.map(|size| format!("{MAX_WORK_GROUP_SIZE_ATTRIBUTE}({size})")),
        ];
        Vec::from_iter(attributes.into_iter().flatten()).join(" ")
    }
}

/// An argument of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// Its name, which is empty if the IR has none.
    pub name: String,
    /// Its type in the source language if the IR has that, else in LLVM's.
    pub type_name: String,
    /// Its type as a loader checks it.
    pub param: Param,
    /// The category of `param`.
    pub kind: ArgumentKind,
}

impl Argument {
    /// Describes an argument. `is_constant_memory` applies to a [`Param::Buffer`].
    pub fn new(name: String, type_name: String, param: Param, is_constant_memory: bool) -> Self {
        let kind = match param {
            Param::Value(ValueType::Number(number)) => ArgumentKind::Value { size: number.size() as u64 },
            Param::Value(ValueType::Aggregate(size)) => ArgumentKind::Value { size: size as u64 },
            Param::Value(ValueType::Unknown) => ArgumentKind::Value { size: 0 },
            Param::Buffer(_) if is_constant_memory => ArgumentKind::Constant,
            Param::Buffer(_) => ArgumentKind::Global,
            Param::Local => ArgumentKind::Local,
            Param::Image | Param::Sampler | Param::Unsupported => ArgumentKind::Handle,
        };
        Self { name, type_name, param, kind }
    }
}

/// The kind of value that the host passes for an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArgumentKind {
    /// A scalar, vector or struct.
    Value {
        /// Its size in bytes.
        size: u64,
    },
    /// A buffer in global memory.
    Global,
    /// A buffer in constant memory.
    Constant,
    /// A size in bytes of local memory.
    Local,
    /// An image, sampler, pipe or queue.
    Handle,
}

/// A scalar constant whose value the host can set before it builds the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// Its `SpecId`.
    pub id: u32,
    /// Its type. A boolean is [`Number::BOOL`].
    pub value_type: Number,
    /// The bits of its default value, zero-extended.
    pub default_bits: u64,
}

impl SpecializationConstant {
    /// Creates a description.
    pub fn new(id: u32, value_type: Number, default_bits: u64) -> Self {
        Self { id, value_type, default_bits }
    }
}

/// A scalar or vector type. SPIR-V kernels do not distinguish signed from unsigned integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    /// Floating point or integer.
    pub float: bool,
    /// The width of one lane.
    pub bits: u16,
    /// 1 for a scalar.
    pub lanes: u8,
}

impl Number {
    /// The type of a boolean specialization constant.
    pub const BOOL: Self = Self { float: false, bits: 1, lanes: 1 };

    /// The size in bytes. A vector of three lanes has the size of four.
    pub fn size(self) -> usize {
        usize::from(self.bits.div_ceil(8)) * usize::from(self.lanes).next_power_of_two()
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::BOOL {
            return f.write_str("bool");
        }
        write!(f, "{}{}", if self.float { 'f' } else { 'i' }, self.bits)?;
        if self.lanes == 1 { Ok(()) } else { write!(f, "x{}", self.lanes) }
    }
}

/// The type of a parameter that is passed by value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    /// A scalar or vector.
    Number(Number),
    /// A struct or array of this many bytes.
    Aggregate(usize),
    /// The size is unknown; the driver checks it.
    Unknown,
}

/// The type of a kernel parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Param {
    /// A value.
    Value(ValueType),
    /// A pointer to global or constant memory. The declared element type is only a hint.
    Buffer(Option<Number>),
    /// A pointer to local memory.
    Local,
    /// An image.
    Image,
    /// A sampler.
    Sampler,
    /// Any other opaque object, such as a pipe or a queue, which `spirant-run` cannot pass.
    Unsupported,
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(ValueType::Number(number)) => number.fmt(f),
            Self::Value(ValueType::Aggregate(size)) => write!(f, "{size} bytes by value"),
            Self::Value(ValueType::Unknown) => f.write_str("a value"),
            Self::Buffer(_) => f.write_str("a buffer"),
            Self::Local => f.write_str("local memory"),
            Self::Image => f.write_str("an image"),
            Self::Sampler => f.write_str("a sampler"),
            Self::Unsupported => f.write_str("an unsupported opaque object"),
        }
    }
}

//! What a host needs to launch the kernels of a Vulkan module. `docs/vulkan.md` explains each part.

use spirant_emit::signature::{CAPABILITY_FEATURES, SHARED_MEMORY_SPEC_ID};
pub use spirant_emit::signature::{CONSTRUCTORS_ENTRY_POINT, DESTRUCTORS_ENTRY_POINT};
use spirant_emit::{Capabilities, Extension, Extensions};
pub use spirant_passes::vulkan::DescriptorType;
use spirant_passes::vulkan::SpecConstant;
pub use spirant_passes::vulkan::data::Relocation;
pub use spirant_passes::vulkan::interface::{DATA_ADDRESS_OFFSET, DEFAULT_PUSH_CONSTANT_LIMIT, GLOBAL_OFFSET_OFFSET};

/// The `SpecId`s of the work-group size in each dimension, which are 32-bit integers.
pub const WORK_GROUP_SIZE_SPEC_IDS: [u32; 3] =
    [SHARED_MEMORY_SPEC_ID + 1, SHARED_MEMORY_SPEC_ID + 2, SHARED_MEMORY_SPEC_ID + 3];
/// The `SpecId` of the result of `get_work_dim`, which is a 32-bit integer.
pub const WORK_DIM_SPEC_ID: u32 = SHARED_MEMORY_SPEC_ID + 4;
/// The set of every descriptor.
pub const DESCRIPTOR_SET: u32 = 0;
/// The binding of a kernel's uniform buffer.
pub const UNIFORM_BUFFER_BINDING: u32 = 0;
/// The binding of the storage buffer that `printf` appends to.
pub const PRINTF_BUFFER_BINDING: u32 = 1;

/// The device extensions that SPIR-V extensions require in Vulkan 1.2.
const DEVICE_EXTENSIONS: [(Extension, &str); 8] = [
    (Extension::SPV_KHR_non_semantic_info, "VK_KHR_shader_non_semantic_info"),
    (Extension::SPV_EXT_shader_atomic_float_add, "VK_EXT_shader_atomic_float"),
    (Extension::SPV_EXT_shader_atomic_float16_add, "VK_EXT_shader_atomic_float2"),
    (Extension::SPV_EXT_shader_atomic_float_min_max, "VK_EXT_shader_atomic_float2"),
    (Extension::SPV_KHR_fma, "VK_KHR_shader_fma"),
    (Extension::SPV_KHR_integer_dot_product, "VK_KHR_shader_integer_dot_product"),
    (Extension::SPV_KHR_shader_clock, "VK_KHR_shader_clock"),
    (Extension::SPV_KHR_workgroup_memory_explicit_layout, "VK_KHR_workgroup_memory_explicit_layout"),
];

/// The feature for a variable in workgroup memory that has an initializer.
pub(crate) const ZERO_INITIALIZE_FEATURE: &str = "shaderZeroInitializeWorkgroupMemory";

/// The Vulkan part of a module's interface.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interface {
    /// The layout of each kernel, in the order of the report's kernels.
    pub kernels: Vec<KernelLayout>,
    /// The layout of [`CONSTRUCTORS_ENTRY_POINT`], if the module has global constructors.
    pub constructors: Option<KernelLayout>,
    /// The layout of [`DESTRUCTORS_ENTRY_POINT`], if the module has global destructors.
    pub destructors: Option<KernelLayout>,
    /// The buffer whose address is at [`DATA_ADDRESS_OFFSET`], if a kernel needs one.
    pub data_buffer: Option<DataBuffer>,
    /// The formats and strings that the records of `printf` refer to. The first has the id 1.
    pub printf_formats: Vec<PrintfFormat>,
    /// The sorted bindings that a kernel may refer to without having such an argument. They must be in its descriptor
    /// set layout, with `VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT`.
    pub optional_bindings: Vec<(u32, DescriptorType)>,
    /// The sorted names of the Vulkan device features, and the boolean properties, that the module requires.
    pub device_features: Vec<&'static str>,
    /// The sorted names of the device extensions that it requires, unless the device's Vulkan version includes them.
    pub device_extensions: Vec<&'static str>,
}

impl Interface {
    /// Adds the device requirements of the module's `capabilities` and `extensions`.
    pub fn add_requirements(&mut self, capabilities: Capabilities, extensions: Extensions) {
        self.device_features
            .extend(CAPABILITY_FEATURES.iter().filter(|row| capabilities.contains(row.0)).map(|row| row.1));
        self.device_extensions
            .extend(DEVICE_EXTENSIONS.iter().filter(|row| extensions.contains(row.0)).map(|row| row.1));
        if self.device_features.contains(&ZERO_INITIALIZE_FEATURE) {
            self.device_extensions.push("VK_KHR_zero_initialize_workgroup_memory");
        }
        for names in [&mut self.device_features, &mut self.device_extensions] {
            names.sort_unstable();
            names.dedup();
        }
    }
}

/// Where the host writes the arguments of one kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelLayout {
    /// One for each argument.
    pub arguments: Vec<ArgumentLocation>,
    /// The size of the push constant range, which starts at 0.
    pub push_constant_bytes: u32,
    /// The size of the uniform buffer; 0 if the kernel has none.
    pub uniform_buffer_bytes: u32,
    /// Whether it needs a buffer at [`PRINTF_BUFFER_BINDING`].
    pub uses_printf: bool,
}

/// A format of `printf`, or a string that is an argument of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PrintfFormat {
    /// The text. If it is empty and there are arguments, the first is the format.
    pub text: String,
    /// The size in bytes of each argument; 0 for an address that is followed by its string.
    pub argument_sizes: Vec<u32>,
}

/// Where the host writes one argument. A buffer is passed as its 64-bit device address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArgumentLocation {
    /// In the push constants.
    PushConstant {
        /// The offset in bytes.
        offset: u32,
        /// The size in bytes.
        size: u32,
    },
    /// In the uniform buffer.
    UniformBuffer {
        /// The offset in bytes.
        offset: u32,
        /// The size in bytes.
        size: u32,
    },
    /// Local memory, whose size in bytes is a 32-bit specialization constant.
    LocalMemory {
        /// The `SpecId`.
        spec_id: u32,
    },
    /// A descriptor, and two 32-bit integers: the image's `cl_channel_order` and its `cl_channel_type`.
    Image {
        /// The binding of the descriptor.
        binding: u32,
        /// Its type.
        descriptor_type: DescriptorType,
        /// The image's type in OpenCL C, such as `image2d_array_t`, which gives the type of its view.
        image_type: &'static str,
        /// The offset in bytes of the two integers.
        format_offset: u32,
        /// Whether they are in the uniform buffer, and not in the push constants.
        is_format_uniform: bool,
    },
    /// The 32-bit value of a sampler in OpenCL C, such as `CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR`.
    Sampler {
        /// The binding that the reflection gives it. The kernel does not use that.
        binding: u32,
        /// The offset in bytes of the value in the push constants.
        mask_offset: u32,
    },
}

/// The buffer that holds a module's variables in global and constant memory. All kernels share it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DataBuffer {
    /// The initial contents.
    pub bytes: Vec<u8>,
    /// The largest alignment of a variable, which the buffer's address must have.
    pub alignment: u64,
    /// Whether kernels or the host may write to it.
    pub is_mutable: bool,
    /// The pointers that the host fills in once it knows the buffer's address.
    pub relocations: Vec<Relocation>,
    /// The name and the offset of each variable, in order of offset.
    pub variables: Vec<(String, u32)>,
}

pub(crate) fn get_spec_id(constant: SpecConstant) -> u32 {
    match constant {
        SpecConstant::WorkgroupSize(dimension) => WORK_GROUP_SIZE_SPEC_IDS[usize::from(dimension)],
        SpecConstant::WorkDim => WORK_DIM_SPEC_ID,
        SpecConstant::DynamicLocalBytes(0) => SHARED_MEMORY_SPEC_ID,
        SpecConstant::DynamicLocalBytes(slot) => WORK_DIM_SPEC_ID + u32::from(slot),
    }
}

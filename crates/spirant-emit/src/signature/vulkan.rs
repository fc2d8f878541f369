//! The names and numbers with which a Vulkan module describes its interface to a loader.

use spirv::Capability;

/// The entry point of a Vulkan module that runs its global constructors, in one work-item, before any kernel.
pub const CONSTRUCTORS_ENTRY_POINT: &str = "spirant.constructors";
/// The entry point that runs its global destructors, after the last kernel.
pub const DESTRUCTORS_ENTRY_POINT: &str = "spirant.destructors";

/// The name of the instruction set that describes a Vulkan module's interface, without its revision.
pub const REFLECTION_SET_PREFIX: &str = "NonSemantic.ClspvReflection.";

/// The name of the instruction set for the parts of the interface that `NonSemantic.ClspvReflection` cannot describe.
pub const EXTRA_REFLECTION_SET: &str = "NonSemantic.SpirantReflection.1";

/// The Vulkan device feature, or the bit of `subgroupSupportedOperations`, that each capability requires.
pub const CAPABILITY_FEATURES: &[(Capability, &str)] = &[
    (Capability::PhysicalStorageBufferAddresses, "bufferDeviceAddress"),
    (Capability::Int8, "shaderInt8"),
    (Capability::Int16, "shaderInt16"),
    (Capability::Int64, "shaderInt64"),
    (Capability::Float16, "shaderFloat16"),
    (Capability::Float64, "shaderFloat64"),
    (Capability::StorageBuffer8BitAccess, "storageBuffer8BitAccess"),
    (Capability::StorageBuffer16BitAccess, "storageBuffer16BitAccess"),
    (Capability::VulkanMemoryModel, "vulkanMemoryModel"),
    (Capability::VulkanMemoryModelDeviceScope, "vulkanMemoryModelDeviceScope"),
    (Capability::DotProduct, "shaderIntegerDotProduct"),
    (Capability::WorkgroupMemoryExplicitLayoutKHR, "workgroupMemoryExplicitLayout"),
    (Capability::StorageImageReadWithoutFormat, "shaderStorageImageReadWithoutFormat"),
    (Capability::StorageImageWriteWithoutFormat, "shaderStorageImageWriteWithoutFormat"),
    (Capability::StorageImageMultisample, "shaderStorageImageMultisample"),
    (Capability::GroupNonUniformVote, "VK_SUBGROUP_FEATURE_VOTE_BIT"),
    (Capability::GroupNonUniformArithmetic, "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"),
    (Capability::GroupNonUniformBallot, "VK_SUBGROUP_FEATURE_BALLOT_BIT"),
    (Capability::GroupNonUniformShuffle, "VK_SUBGROUP_FEATURE_SHUFFLE_BIT"),
    (Capability::GroupNonUniformShuffleRelative, "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"),
    (Capability::GroupNonUniformClustered, "VK_SUBGROUP_FEATURE_CLUSTERED_BIT"),
    (Capability::GroupNonUniformQuad, "VK_SUBGROUP_FEATURE_QUAD_BIT"),
];

macro_rules! define_instructions {
    ($(#[$attribute:meta])* $set:ident { $($(#[$doc:meta])* $name:ident = $number:literal,)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $set {
            $($(#[$doc])* $name = $number,)*
        }

        impl $set {
            /// Returns the instruction with this number.
            pub fn from_number(number: u32) -> Option<Self> {
                match number {
                    $($number => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

define_instructions! {
    /// The instructions of `NonSemantic.ClspvReflection` that spirant writes and reads.
    #[allow(missing_docs, reason = "the specification of the set defines them")]
    ReflectionOp {
        Kernel = 1,
        ArgumentInfo = 2,
        ArgumentPodUniform = 6,
        ArgumentPodPushConstant = 7,
        ArgumentSampledImage = 8,
        ArgumentStorageImage = 9,
        ArgumentSampler = 10,
        ArgumentWorkgroup = 11,
        SpecConstantWorkgroupSize = 12,
        SpecConstantWorkDim = 14,
        PushConstantGlobalOffset = 15,
        PropertyRequiredWorkgroupSize = 24,
        ArgumentPointerPushConstant = 26,
        ArgumentPointerUniform = 27,
        ProgramScopeVariablePointerRelocation = 29,
        ImageArgumentInfoChannelOrderPushConstant = 30,
        ImageArgumentInfoChannelDataTypePushConstant = 31,
        ImageArgumentInfoChannelOrderUniform = 32,
        ImageArgumentInfoChannelDataTypeUniform = 33,
        ArgumentStorageTexelBuffer = 34,
        ArgumentUniformTexelBuffer = 35,
        ConstantDataPointerPushConstant = 36,
        ProgramScopeVariablePointerPushConstant = 37,
        PrintfInfo = 38,
        PrintfBufferStorageBuffer = 39,
        NormalizedSamplerMaskPushConstant = 41,
    }
}

define_instructions! {
    /// The instructions of [`EXTRA_REFLECTION_SET`]. Each operand is a 32-bit constant or a string.
    ExtraReflectionOp {
        /// `name`: a device feature or property that the module requires, and that no capability implies.
        DeviceFeature = 1,
        /// `size, alignment`: those of the data buffer. Bytes that no instruction gives are zero.
        DataLayout = 2,
        /// `offset, hexadecimal digits`: further bytes of the data buffer.
        DataChunk = 3,
        /// `binding, VkDescriptorType`: a binding that needs `VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT`.
        OptionalBinding = 4,
    }
}

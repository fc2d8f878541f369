//! The optional features of a device, by the names that a module requires them by.

use std::ffi::{CStr, c_void};

use ash::{ext, khr, vk};

const SHADER_FMA_NAME: &CStr = c"VK_KHR_shader_fma";

/// `VkPhysicalDeviceShaderFmaFeaturesKHR`, which is newer than `ash`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
struct ShaderFmaFeatures {
    s_type: vk::StructureType,
    p_next: *mut c_void,
    float16: vk::Bool32,
    float32: vk::Bool32,
    float64: vk::Bool32,
}

impl Default for ShaderFmaFeatures {
    fn default() -> Self {
        let s_type = vk::StructureType::from_raw(1_000_579_000);
        Self { s_type, p_next: std::ptr::null_mut(), float16: vk::FALSE, float32: vk::FALSE, float64: vk::FALSE }
    }
}

// SAFETY: the structure has the layout that Vulkan specifies for this extension.
unsafe impl vk::ExtendsPhysicalDeviceFeatures2 for ShaderFmaFeatures {}
// SAFETY: `p_next` is null except during `Features::with_chain`, which borrows the structure exclusively.
unsafe impl Send for ShaderFmaFeatures {}
// SAFETY: as for `Send`.
unsafe impl Sync for ShaderFmaFeatures {}

/// The device extensions that are enabled where they exist.
pub(super) const EXTENSIONS: [&CStr; 8] = [
    khr::shader_non_semantic_info::NAME,
    khr::shader_integer_dot_product::NAME,
    khr::zero_initialize_workgroup_memory::NAME,
    ext::shader_atomic_float::NAME,
    ext::shader_atomic_float2::NAME,
    SHADER_FMA_NAME,
    khr::shader_clock::NAME,
    ext::subgroup_size_control::NAME,
];

/// The feature structures and the boolean properties, without their chain pointers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Features {
    core: vk::PhysicalDeviceFeatures,
    v1_1: vk::PhysicalDeviceVulkan11Features<'static>,
    v1_2: vk::PhysicalDeviceVulkan12Features<'static>,
    dot_product: vk::PhysicalDeviceShaderIntegerDotProductFeatures<'static>,
    zero_initialize: vk::PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures<'static>,
    atomic_float: vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT<'static>,
    atomic_float2: vk::PhysicalDeviceShaderAtomicFloat2FeaturesEXT<'static>,
    fma: ShaderFmaFeatures,
    clock: vk::PhysicalDeviceShaderClockFeaturesKHR<'static>,
    pub size_control: vk::PhysicalDeviceSubgroupSizeControlFeatures<'static>,
    pub subgroup_operations: vk::SubgroupFeatureFlags,
    pub properties: vk::PhysicalDeviceVulkan12Properties<'static>,
}

impl Features {
    /// Calls `visit` with a chain of the structures that `extensions` provide, and keeps what it writes to them.
    pub fn with_chain<T>(
        &mut self,
        extensions: &[&CStr],
        visit: impl FnOnce(&mut vk::PhysicalDeviceFeatures2) -> T,
    ) -> T {
        let mut chain = vk::PhysicalDeviceFeatures2::default().features(self.core);
        chain = chain.push_next(&mut self.v1_1).push_next(&mut self.v1_2);
        macro_rules! link_optional {
            ($($field:ident: $extension:expr),*) => {
                $(if extensions.contains(&$extension) {
                    chain = chain.push_next(&mut self.$field);
                })*
                let (result, core) = (visit(&mut chain), chain.features);
                (self.core, self.v1_1.p_next, self.v1_2.p_next) = (core, std::ptr::null_mut(), std::ptr::null_mut());
                $(self.$field.p_next = std::ptr::null_mut();)*
                return result;
            };
        }
        link_optional!(
            dot_product: khr::shader_integer_dot_product::NAME,
            zero_initialize: khr::zero_initialize_workgroup_memory::NAME,
            atomic_float: ext::shader_atomic_float::NAME,
            atomic_float2: ext::shader_atomic_float2::NAME,
            clock: khr::shader_clock::NAME,
            size_control: ext::subgroup_size_control::NAME,
            fma: SHADER_FMA_NAME
        );
    }

    /// Clears the features that slow a kernel down, or that need further setup.
    pub fn clear_unused(&mut self) {
        self.core.robust_buffer_access = vk::FALSE;
        self.v1_1.protected_memory = vk::FALSE;
        self.v1_2.buffer_device_address_capture_replay = vk::FALSE;
        self.v1_2.buffer_device_address_multi_device = vk::FALSE;
    }

    /// Whether the device has the feature, the boolean property or the subgroup operations of this name.
    pub fn supports(&self, name: &str) -> bool {
        use vk::SubgroupFeatureFlags as Subgroup;
        let Self { core, v1_1, v1_2, atomic_float: float, atomic_float2: float2, properties, .. } = self;
        let has_operations = |operations| vk::Bool32::from(self.subgroup_operations.contains(operations));
        let is_supported = match name {
            "shaderInt16" => core.shader_int16,
            "shaderInt64" => core.shader_int64,
            "shaderFloat64" => core.shader_float64,
            "shaderStorageImageReadWithoutFormat" => core.shader_storage_image_read_without_format,
            "shaderStorageImageWriteWithoutFormat" => core.shader_storage_image_write_without_format,
            "shaderStorageImageMultisample" => core.shader_storage_image_multisample,
            "storageBuffer16BitAccess" => v1_1.storage_buffer16_bit_access,
            "bufferDeviceAddress" => v1_2.buffer_device_address,
            "shaderInt8" => v1_2.shader_int8,
            "shaderFloat16" => v1_2.shader_float16,
            "storageBuffer8BitAccess" => v1_2.storage_buffer8_bit_access,
            "shaderBufferInt64Atomics" => v1_2.shader_buffer_int64_atomics,
            "shaderSharedInt64Atomics" => v1_2.shader_shared_int64_atomics,
            "vulkanMemoryModel" => v1_2.vulkan_memory_model,
            "vulkanMemoryModelDeviceScope" => v1_2.vulkan_memory_model_device_scope,
            "shaderSubgroupExtendedTypes" => v1_2.shader_subgroup_extended_types,
            "descriptorBindingPartiallyBound" => v1_2.descriptor_binding_partially_bound,
            "shaderIntegerDotProduct" => self.dot_product.shader_integer_dot_product,
            "shaderZeroInitializeWorkgroupMemory" => self.zero_initialize.shader_zero_initialize_workgroup_memory,
            "shaderFmaFloat16" => self.fma.float16,
            "shaderFmaFloat32" => self.fma.float32,
            "shaderFmaFloat64" => self.fma.float64,
            "shaderSubgroupClock" => self.clock.shader_subgroup_clock,
            "shaderDeviceClock" => self.clock.shader_device_clock,
            "shaderBufferFloat32AtomicAdd" => float.shader_buffer_float32_atomic_add,
            "shaderBufferFloat64AtomicAdd" => float.shader_buffer_float64_atomic_add,
            "shaderSharedFloat32AtomicAdd" => float.shader_shared_float32_atomic_add,
            "shaderSharedFloat64AtomicAdd" => float.shader_shared_float64_atomic_add,
            "shaderBufferFloat16AtomicAdd" => float2.shader_buffer_float16_atomic_add,
            "shaderBufferFloat16AtomicMinMax" => float2.shader_buffer_float16_atomic_min_max,
            "shaderBufferFloat32AtomicMinMax" => float2.shader_buffer_float32_atomic_min_max,
            "shaderBufferFloat64AtomicMinMax" => float2.shader_buffer_float64_atomic_min_max,
            "shaderSharedFloat16AtomicAdd" => float2.shader_shared_float16_atomic_add,
            "shaderSharedFloat16AtomicMinMax" => float2.shader_shared_float16_atomic_min_max,
            "shaderSharedFloat32AtomicMinMax" => float2.shader_shared_float32_atomic_min_max,
            "shaderSharedFloat64AtomicMinMax" => float2.shader_shared_float64_atomic_min_max,
            "shaderSignedZeroInfNanPreserveFloat16" => properties.shader_signed_zero_inf_nan_preserve_float16,
            "shaderSignedZeroInfNanPreserveFloat32" => properties.shader_signed_zero_inf_nan_preserve_float32,
            "shaderSignedZeroInfNanPreserveFloat64" => properties.shader_signed_zero_inf_nan_preserve_float64,
            "shaderRoundingModeRTEFloat16" => properties.shader_rounding_mode_rte_float16,
            "shaderRoundingModeRTEFloat32" => properties.shader_rounding_mode_rte_float32,
            "shaderRoundingModeRTEFloat64" => properties.shader_rounding_mode_rte_float64,
            "shaderDenormPreserveFloat16" => properties.shader_denorm_preserve_float16,
            "shaderDenormPreserveFloat32" => properties.shader_denorm_preserve_float32,
            "shaderDenormPreserveFloat64" => properties.shader_denorm_preserve_float64,
            "VK_SUBGROUP_FEATURE_VOTE_BIT" => has_operations(Subgroup::VOTE),
            "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT" => has_operations(Subgroup::ARITHMETIC),
            "VK_SUBGROUP_FEATURE_BALLOT_BIT" => has_operations(Subgroup::BALLOT),
            "VK_SUBGROUP_FEATURE_SHUFFLE_BIT" => has_operations(Subgroup::SHUFFLE),
            "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT" => has_operations(Subgroup::SHUFFLE_RELATIVE),
            "VK_SUBGROUP_FEATURE_CLUSTERED_BIT" => has_operations(Subgroup::CLUSTERED),
            "VK_SUBGROUP_FEATURE_QUAD_BIT" => has_operations(Subgroup::QUAD),
            _ => vk::FALSE,
        };
        is_supported != vk::FALSE
    }

    /// Returns the SPIR-V extensions whose instructions work on every type and in every storage class.
    pub fn list_spirv_extensions(&self) -> Vec<String> {
        let (float, fma) = (&self.atomic_float, &self.fma);
        let rows: [(&str, &[vk::Bool32]); 4] = [
            (
                "SPV_EXT_shader_atomic_float_add",
                &[
                    float.shader_buffer_float32_atomic_add,
                    float.shader_buffer_float64_atomic_add,
                    float.shader_shared_float32_atomic_add,
                    float.shader_shared_float64_atomic_add,
                ],
            ),
            ("SPV_KHR_shader_clock", &[self.clock.shader_subgroup_clock]),
            ("SPV_KHR_integer_dot_product", &[self.dot_product.shader_integer_dot_product]),
            ("SPV_KHR_fma", &[fma.float16, fma.float32, fma.float64]),
        ];
        rows.iter().filter(|(_, features)| !features.contains(&vk::FALSE)).map(|&(name, _)| name.to_owned()).collect()
    }
}

//! Derives the [`Target`] that the passes read from the allowed SPIR-V extensions.

use crate::Settings;
use spirant_emit::{Extension, Version};
use spirant_passes::{Environment, Legality, Target, Workarounds};

/// Returns the target on which the operations of the allowed extensions are legal.
pub(crate) fn build_target(settings: &Settings, pointer_bits: u32) -> Target {
    let (environment, allowed) = (settings.environment, &settings.allowed);
    let legality = Legality {
        short_vectors_only: environment == Environment::Vulkan,
        arbitrary_width_integers: allowed.has(Extension::SPV_INTEL_arbitrary_precision_integers),
        bfloat: allowed.has(Extension::SPV_KHR_bfloat16),
        freeze: allowed.has(Extension::SPV_KHR_poison_freeze),
        bit_reverse: environment == Environment::OpenCl && allowed.has(Extension::SPV_KHR_bit_instructions),
        fma: allowed.has(Extension::SPV_KHR_fma),
        fused_multiply_add: settings.device_fuses_fma,
        expect: allowed.has(Extension::SPV_KHR_expect_assume),
        function_pointers: allowed.has(Extension::SPV_INTEL_function_pointers),
        variable_length_arrays: allowed.has(Extension::SPV_INTEL_variable_length_array),
        atomic_half_add: allowed.has(Extension::SPV_EXT_shader_atomic_float16_add),
        atomic_float_add: allowed.has(Extension::SPV_EXT_shader_atomic_float_add),
        atomic_float_min_max: allowed.has(Extension::SPV_EXT_shader_atomic_float_min_max),
        integer_dot_product: allowed.has(Extension::SPV_KHR_integer_dot_product),
        dynamic_broadcast_index: allowed.max_version >= Version::V1_5,
        texel_extension: allowed.max_version >= Version::V1_4,
        abort: allowed.has(Extension::SPV_KHR_abort),
    };
    Target { environment, pointer_bits, legality, workarounds: Workarounds::new(environment) }
}

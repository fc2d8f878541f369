//! Restricts the settings of lowering to what Vulkan supports.

use crate::triple::Triple;
use crate::{DebugInfo, Extension, TargetEnv, Version};
use spirant_emit::Allowed;
use spirant_ir::{ProgramFeatures, Result, bail};
use spirant_lower::Settings;
use spirant_passes::Environment;
use spirant_passes::vulkan::interface::MODULE_CONSTANT_BYTES;

/// The lowest version of a Vulkan module. It has physical storage buffers with no extension.
pub(crate) const MIN_VULKAN_VERSION: Version = Version::V1_5;

/// The extensions that a Vulkan module uses if they are allowed.
const VULKAN_EXTENSIONS: [Extension; 7] = [
    Extension::SPV_EXT_shader_atomic_float_add,
    Extension::SPV_EXT_shader_atomic_float16_add,
    Extension::SPV_EXT_shader_atomic_float_min_max,
    Extension::SPV_KHR_fma,
    Extension::SPV_KHR_integer_dot_product,
    Extension::SPV_KHR_shader_clock,
    Extension::SPV_KHR_workgroup_memory_explicit_layout,
];

pub(crate) fn adapt_to_vulkan(settings: &mut Settings, target_env: TargetEnv, triple: Triple) -> Result<()> {
    let Allowed { max_version, extensions } = &mut settings.allowed;
    if triple.pointer_bits != 64 {
        bail!(Target, "Vulkan target: expected 64-bit pointers, found {}-bit pointers", triple.pointer_bits);
    } else if settings.push_constant_limit < MODULE_CONSTANT_BYTES {
        let limit = settings.push_constant_limit;
        bail!(Invalid, "Options::push_constant_limit: expected at least {MODULE_CONSTANT_BYTES} bytes, found {limit}");
    } else if *max_version < MIN_VULKAN_VERSION {
        bail!(
            NotAllowed,
            "Vulkan target: expected a maximum version of at least {MIN_VULKAN_VERSION}, found {max_version}"
        );
    } else if target_env == TargetEnv::Vulkan1_2 {
        *max_version = MIN_VULKAN_VERSION;
    }
    *extensions = extensions.iter().filter(|extension| VULKAN_EXTENSIONS.contains(extension)).collect();
    settings.environment = Environment::Vulkan;
    settings.features |= ProgramFeatures::CALL_GRAPH;
    if settings.debug_info != DebugInfo::Strip {
        settings.debug_info = DebugInfo::NonSemantic100;
    }
    Ok(())
}

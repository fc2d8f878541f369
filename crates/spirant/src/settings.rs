//! Derives the settings of lowering from the options and the inputs' triple.

use crate::settings_vulkan::adapt_to_vulkan;
use crate::triple::Triple;
use crate::{DebugInfo, Extension, Options, TargetEnv, Version};
use spirant_emit::Allowed;
use spirant_ir::{MemoryBudget, ProgramFeatures, Result};
use spirant_lower::Settings;
use spirant_passes::Environment;

pub(crate) fn build_settings(options: &Options, triple: Triple, budget: MemoryBudget) -> Result<Settings> {
    let mut settings = Settings {
        environment: Environment::OpenCl,
        allowed: Allowed { max_version: options.max_version, extensions: options.extensions },
        features: if options.generic_pointers { ProgramFeatures::GENERIC_POINTERS } else { ProgramFeatures::empty() },
        fp_contract: options.fp_contract,
        debug_info: options.debug_info,
        imported_intrinsics: options.imported_intrinsics.clone(),
        push_constant_limit: options.push_constant_limit,
        device_fuses_fma: options.device_fuses_fma,
        time_stages: options.time_stages,
        print_after: options.print_after.clone(),
        budget,
    };
    if options.target_env == TargetEnv::OpenCl {
        settings.allowed.max_version = options.max_version.min(triple.max_version.unwrap_or(Version::LATEST));
    } else {
        adapt_to_vulkan(&mut settings, options.target_env, triple)?;
    }
    if settings.debug_info == DebugInfo::NonSemantic100 || settings.environment == Environment::Vulkan {
        settings.allowed.extensions.insert(Extension::SPV_KHR_non_semantic_info);
    }
    // icpx allows only the draft, which has no grammar in the registry. Its decoration is emitted in the final form.
    if settings.allowed.has(Extension::SPV_INTEL_global_variable_decorations) {
        settings.allowed.extensions.insert(Extension::SPV_INTEL_global_variable_host_access);
    }
    spirant_passes::pipeline::check_pass_names(settings.environment, &settings.print_after)?;
    Ok(settings)
}

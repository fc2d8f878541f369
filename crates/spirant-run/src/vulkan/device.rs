//! Enumerates Vulkan devices. This is where the Vulkan loader is opened; a list of devices is never empty.

use std::ffi::CStr;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use ash::vk;

use super::VulkanResultExt;
use super::features::{EXTENSIONS, Features};
use crate::{Error, Result};

/// A `VkInstance`, with the library that implements it.
pub(super) struct Instance {
    pub raw: ash::Instance,
    _library: ash::Entry,
}

impl Instance {
    fn create() -> Result<Self> {
        // SAFETY: the library stays loaded for as long as the instance, which every other object keeps alive.
        let library = unsafe { ash::Entry::load() }.or(Err(Error::NoVulkanDevice("the Vulkan loader is missing")))?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        // SAFETY: the structures are valid for the call.
        match unsafe {
            library.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)
        } {
            Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => {
                Err(Error::NoVulkanDevice("the Vulkan loader reports no driver"))
            }
            result => Ok(Self { raw: result.map_vulkan_error("create a Vulkan instance")?, _library: library }),
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: each context holds a reference, so no child object remains.
        unsafe { self.raw.destroy_instance(None) }
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.raw.handle().fmt(f)
    }
}

/// A Vulkan device of version 1.2 or later that has a compute queue, buffer device addresses and 64-bit integers.
#[derive(Clone, Debug)]
pub struct Device {
    pub(super) instance: Arc<Instance>,
    pub(super) raw: vk::PhysicalDevice,
    pub(super) queue_family: u32,
    pub(super) timestamp_bits: u32,
    pub(super) limits: vk::PhysicalDeviceLimits,
    pub(super) memory: vk::PhysicalDeviceMemoryProperties,
    pub(super) features: Features,
    pub(super) enabled_extensions: Vec<&'static CStr>,
    /// The subgroup sizes that a kernel can require are the powers of two in this range.
    pub sub_group_sizes: RangeInclusive<u32>,
    pub(super) default_sub_group_size: u32,
    /// Whether its subgroups are known to have consecutive local linear ids, in a work-group of any shape.
    pub(super) has_linear_sub_groups: bool,
    /// The most subgroups in a work-group whose pipeline chooses their size.
    pub(super) max_sub_group_count: u32,
    /// The device's name.
    pub name: String,
    /// The name and version of its driver.
    pub driver: String,
    /// Its Vulkan version, as (major, minor).
    pub version: (u8, u8),
    /// Whether it is a GPU rather than a CPU.
    pub is_gpu: bool,
    /// The optional SPIR-V extensions that it accepts.
    pub spirv_extensions: Vec<String>,
    /// The size of its largest buffer, in bytes.
    pub max_allocation: u64,
    /// The local memory of one work-group, in bytes.
    pub local_memory: u64,
}

impl Device {
    /// Returns every suitable device, GPUs first, or [`Error::NoVulkanDevice`].
    pub fn all() -> Result<Vec<Self>> {
        let instance = Arc::new(Instance::create()?);
        // SAFETY: the instance is valid.
        let handles = match unsafe { instance.raw.enumerate_physical_devices() } {
            // The loader reports this when each installed driver lacks its hardware.
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
            result => result.map_vulkan_error("list the Vulkan devices")?,
        };
        let mut devices: Vec<_> =
            handles.into_iter().filter_map(|raw| Self::query_properties(&instance, raw)).collect();
        if devices.is_empty() {
            return Err(Error::NoVulkanDevice("no device has Vulkan 1.2, bufferDeviceAddress and shaderInt64"));
        }
        devices.sort_by_key(|device| !device.is_gpu);
        Ok(devices)
    }

    /// Returns the first GPU, or else the first CPU.
    pub fn first() -> Result<Self> {
        Ok(Self::all()?.swap_remove(0))
    }

    /// Returns the highest SPIR-V version that it accepts, as (major, minor).
    pub fn max_spirv_version(&self) -> (u8, u8) {
        if self.version >= (1, 3) { (1, 6) } else { (1, 5) }
    }

    /// Returns `None` for a device that is not suitable.
    fn query_properties(instance: &Arc<Instance>, raw: vk::PhysicalDevice) -> Option<Self> {
        let api = &instance.raw;
        // SAFETY: `raw` belongs to the instance.
        let (properties, memory, families, extensions) = unsafe {
            (
                api.get_physical_device_properties(raw),
                api.get_physical_device_memory_properties(raw),
                api.get_physical_device_queue_family_properties(raw),
                api.enumerate_device_extension_properties(raw).ok()?,
            )
        };
        let queue_family = families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE))?;
        if properties.api_version < vk::API_VERSION_1_2 {
            return None;
        }
        let is_available = |name: &&CStr| extensions.iter().any(|found| found.extension_name_as_c_str() == Ok(name));
        let enabled_extensions: Vec<_> = EXTENSIONS.into_iter().filter(is_available).collect();
        let mut features = Features::default();
        let (mut v1_1, mut v1_2) =
            (vk::PhysicalDeviceVulkan11Properties::default(), vk::PhysicalDeviceVulkan12Properties::default());
        let mut sizes = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
        // SAFETY: the device has Vulkan 1.2, and the extension of each other structure in the chains.
        unsafe {
            features.with_chain(&enabled_extensions, |chain| api.get_physical_device_features2(raw, chain));
            let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut v1_1).push_next(&mut v1_2);
            if features.size_control.subgroup_size_control != vk::FALSE {
                chain = chain.push_next(&mut sizes);
            }
            api.get_physical_device_properties2(raw, &mut chain);
        }
        features.clear_unused();
        v1_2.p_next = std::ptr::null_mut();
        (features.properties, features.subgroup_operations) = (v1_2, v1_1.subgroup_supported_operations);
        if !features.supports("bufferDeviceAddress") || !features.supports("shaderInt64") {
            return None;
        }
        let sub_group_sizes = match sizes.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE) {
            true => sizes.min_subgroup_size..=sizes.max_subgroup_size,
            false => v1_1.subgroup_size..=v1_1.subgroup_size,
        };
        let [name, driver, driver_version] =
            [properties.device_name_as_c_str(), v1_2.driver_name_as_c_str(), v1_2.driver_info_as_c_str()]
                .map(|text| text.unwrap_or_default().to_string_lossy().into_owned());
        Some(Self {
            instance: instance.clone(),
            raw,
            queue_family: queue_family as u32,
            timestamp_bits: families[queue_family].timestamp_valid_bits,
            limits: properties.limits,
            memory,
            enabled_extensions,
            sub_group_sizes,
            has_linear_sub_groups: v1_2.driver_id == vk::DriverId::NVIDIA_PROPRIETARY,
            default_sub_group_size: v1_1.subgroup_size,
            max_sub_group_count: sizes.max_compute_workgroup_subgroups,
            name,
            driver: format!("{driver} {driver_version}"),
            version: (
                vk::api_version_major(properties.api_version) as u8,
                vk::api_version_minor(properties.api_version) as u8,
            ),
            is_gpu: properties.device_type != vk::PhysicalDeviceType::CPU,
            spirv_extensions: features.list_spirv_extensions(),
            features,
            max_allocation: v1_1.max_memory_allocation_size,
            local_memory: properties.limits.max_compute_shared_memory_size.into(),
        })
    }
}

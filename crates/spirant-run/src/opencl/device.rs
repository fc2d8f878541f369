//! Finding devices. This is where the OpenCL library is first opened; a list of devices is never empty.

use std::ffi::{CStr, c_char};
use std::fmt;
use std::sync::Once;

use opencl3::device as cl;
use opencl3::error_codes::{CL_PLATFORM_NOT_FOUND_KHR, ClError, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::platform::{Platform, get_platforms};

use super::DriverResultExt;
use crate::error::{Error, Result};

/// From `cl_khr_spirv_queries`: an array of pointers to names.
const CL_DEVICE_SPIRV_EXTENSIONS_KHR: u32 = 0x12ba;

/// From `cl_ext_float_atomics`: the `CL_DEVICE_*_FP_ATOMIC_CAPABILITIES_EXT` query of each floating-point type, with
/// the extension that provides the type, if it is optional.
const SINGLE_ATOMICS: FloatAtomicQuery = (0x4231, None);
const DOUBLE_ATOMICS: FloatAtomicQuery = (0x4232, Some("cl_khr_fp64"));
const HALF_ATOMICS: FloatAtomicQuery = (0x4233, Some("cl_khr_fp16"));
type FloatAtomicQuery = (u32, Option<&'static str>);

/// `CL_DEVICE_{GLOBAL,LOCAL}_FP_ATOMIC_ADD_EXT` and `CL_DEVICE_{GLOBAL,LOCAL}_FP_ATOMIC_MIN_MAX_EXT`.
const ATOMIC_ADD: u64 = 1 << 1 | 1 << 17;
const ATOMIC_MIN_MAX: u64 = 1 << 2 | 1 << 18;

/// An extension allows its instructions on each of these types, in global and local memory, so it needs these bits in
/// the query of each type that the device has.
const FLOAT_ATOMIC_EXTENSIONS: [(&str, u64, &[FloatAtomicQuery]); 3] = [
    ("SPV_EXT_shader_atomic_float_add", ATOMIC_ADD, &[SINGLE_ATOMICS, DOUBLE_ATOMICS]),
    ("SPV_EXT_shader_atomic_float16_add", ATOMIC_ADD, &[HALF_ATOMICS]),
    ("SPV_EXT_shader_atomic_float_min_max", ATOMIC_MIN_MAX, &[SINGLE_ATOMICS, DOUBLE_ATOMICS, HALF_ATOMICS]),
];

/// The SPIR-V extensions that each OpenCL extension implies.
const IMPLIED_EXTENSIONS: &[(&str, &[&str])] = &[
    ("cl_ext_float_atomics", &["SPV_EXT_shader_atomic_float_add", "SPV_EXT_shader_atomic_float_min_max"]),
    ("cl_intel_bfloat16_conversions", &["SPV_INTEL_bfloat16_conversion"]),
    ("cl_intel_spirv_media_block_io", &["SPV_INTEL_media_block_io"]),
    ("cl_intel_spirv_subgroups", &["SPV_INTEL_subgroups"]),
    ("cl_intel_split_work_group_barrier", &["SPV_INTEL_split_barrier"]),
    ("cl_khr_expect_assume", &["SPV_KHR_expect_assume"]),
    ("cl_khr_extended_bit_ops", &["SPV_KHR_bit_instructions"]),
    ("cl_khr_integer_dot_product", &["SPV_KHR_integer_dot_product"]),
    ("cl_khr_kernel_clock", &["SPV_KHR_shader_clock"]),
    ("cl_khr_spirv_linkonce_odr", &["SPV_KHR_linkonce_odr"]),
    ("cl_khr_spirv_no_integer_wrap_decoration", &["SPV_KHR_no_integer_wrap_decoration"]),
    ("cl_khr_subgroup_rotate", &["SPV_KHR_subgroup_rotate"]),
    ("cl_khr_work_group_uniform_arithmetic", &["SPV_KHR_uniform_group_instructions"]),
];

/// How much shared virtual memory a device has. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SvmSupport {
    /// No shared virtual memory.
    None,
    /// Allocations that host and device access alternately.
    CoarseBuffer,
    /// Allocations that host and device access concurrently.
    FineBuffer,
    /// All of the host's memory.
    FineSystem,
}

impl fmt::Display for SvmSupport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::None => "none",
            Self::CoarseBuffer => "coarse-grained buffers",
            Self::FineBuffer => "fine-grained buffers",
            Self::FineSystem => "fine-grained system",
        })
    }
}

/// An OpenCL device and its capabilities.
#[derive(Clone, Debug)]
pub struct Device {
    pub(super) raw: cl::Device,
    /// The OpenCL version as (major, minor). A later version's entry points are null in the driver's dispatch table.
    pub(super) api_version: (u8, u8),
    pub(super) has_correctly_rounded_divide_sqrt: bool,
    /// The device's name.
    pub name: String,
    /// The name of its platform.
    pub platform: String,
    /// Its OpenCL version, followed by the vendor's own text.
    pub version: String,
    /// The SPIR-V versions that it accepts, as (major, minor), in ascending order.
    pub spirv_versions: Vec<(u8, u8)>,
    /// The SPIR-V extensions that it accepts.
    pub spirv_extensions: Vec<String>,
    /// Its shared virtual memory.
    pub svm: SvmSupport,
    /// Its OpenCL extensions, and its optional OpenCL C features (`__opencl_c_…`).
    pub extensions: Vec<String>,
    /// The width of its pointers.
    pub address_bits: u32,
    /// The size of its largest buffer, in bytes.
    pub max_allocation: u64,
    /// The local memory of one work-group, in bytes.
    pub local_memory: u64,
}

impl Device {
    /// Every device of every platform, or [`Error::NoDevice`].
    pub fn all() -> Result<Vec<Self>> {
        // While one thread's first query initializes PoCL, queries from other threads return no device.
        static DRIVER_INITIALIZATION: Once = Once::new();
        DRIVER_INITIALIZATION.call_once(|| drop(cl::get_all_devices(cl::CL_DEVICE_TYPE_ALL)));

        let platforms = match get_platforms() {
            Err(ClError(DLOPEN_RUNTIME_LOAD_FAILED)) => return Err(Error::NoDevice("the OpenCL loader is missing")),
            Err(ClError(CL_PLATFORM_NOT_FOUND_KHR)) => Vec::new(),
            other => other.map_driver_error("list the OpenCL platforms")?,
        };
        if platforms.is_empty() {
            return Err(Error::NoDevice("the OpenCL loader reports no platform"));
        }
        let mut devices = Vec::new();
        for platform in platforms {
            // One broken driver must not hide the devices of the others.
            for id in platform.get_devices(cl::CL_DEVICE_TYPE_ALL).unwrap_or_default() {
                devices.push(Self::query_properties(platform, cl::Device::new(id)).map_driver_error("query a device")?);
            }
        }
        if devices.is_empty() {
            return Err(Error::NoDevice("no OpenCL platform has a device"));
        }
        Ok(devices)
    }

    /// The first device that accepts SPIR-V.
    pub fn first() -> Result<Self> {
        let accepts_spirv = |device: &Self| !device.spirv_versions.is_empty();
        Self::all()?.into_iter().find(accepts_spirv).ok_or(Error::NoDevice("none of the devices accepts SPIR-V"))
    }

    /// Whether [`Self::extensions`] has this name.
    pub fn has(&self, extension: &str) -> bool {
        self.extensions.iter().any(|name| name == extension)
    }

    /// Queries that came after OpenCL 1.2 fail on older devices, which then lack the feature.
    fn query_properties(platform: Platform, raw: cl::Device) -> opencl3::Result<Self> {
        let mut extensions: Vec<_> = raw.extensions()?.split_whitespace().map(String::from).collect();
        extensions.extend(raw.opencl_c_features().unwrap_or_default().iter().map(|feature| {
            CStr::from_bytes_until_nul(&feature.name).unwrap_or_default().to_string_lossy().into_owned()
        }));
        let levels = [
            (cl::CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, SvmSupport::FineSystem),
            (cl::CL_DEVICE_SVM_FINE_GRAIN_BUFFER, SvmSupport::FineBuffer),
            (cl::CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, SvmSupport::CoarseBuffer),
        ];
        let version = raw.version()?.trim().to_owned();
        let api_version = version.split_whitespace().nth(1).and_then(parse_version).unwrap_or((1, 0));
        let svm = if api_version >= (2, 0) { raw.svm_mem_capability() } else { 0 };
        Ok(Self {
            raw,
            name: raw.name()?.trim().to_owned(),
            platform: platform.name()?,
            version,
            api_version,
            has_correctly_rounded_divide_sqrt: raw.single_fp_config()? & cl::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
            spirv_versions: parse_spirv_versions(&raw.il_version().unwrap_or_default()),
            spirv_extensions: query_spirv_extensions(raw, &extensions)?,
            svm: levels.into_iter().find(|(bit, _)| svm & bit != 0).map_or(SvmSupport::None, |(_, level)| level),
            extensions,
            address_bits: raw.address_bits()?,
            max_allocation: raw.max_mem_alloc_size()?,
            local_memory: raw.local_mem_size()?,
        })
    }
}

fn query_spirv_extensions(device: cl::Device, extensions: &[String]) -> opencl3::Result<Vec<String>> {
    let has = |extension| extensions.iter().any(|name| name == extension);
    let implied = IMPLIED_EXTENSIONS.iter().filter(|(extension, _)| has(*extension)).flat_map(|(_, names)| *names);
    let mut names: Vec<_> = implied.map(|&name| name.to_owned()).collect();
    if has("cl_khr_spirv_queries") {
        for address in bytemuck::pod_collect_to_vec(&device.get_data(CL_DEVICE_SPIRV_EXTENSIONS_KHR)?) {
            // SAFETY: each is the address of a C string that the driver owns and never changes.
            let name = unsafe { CStr::from_ptr(std::ptr::with_exposed_provenance::<c_char>(address)) };
            names.push(name.to_string_lossy().into_owned());
        }
    }
    for (extension, required_bits, queries) in FLOAT_ATOMIC_EXTENSIONS {
        let is_supported = |&(query, type_extension): &FloatAtomicQuery| {
            let query_bits = || Some(u64::from_ne_bytes(device.get_data(query).ok()?.try_into().ok()?));
            !type_extension.is_none_or(has) || query_bits().is_some_and(|bits| bits & required_bits == required_bits)
        };
        names.retain(|name| name != extension || queries.iter().all(is_supported));
    }
    names.sort_unstable();
    names.dedup();
    Ok(names)
}

/// Parses `MAJOR.MINOR`.
fn parse_version(text: &str) -> Option<(u8, u8)> {
    let (major, minor) = text.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

/// Extracts the SPIR-V versions from `CL_DEVICE_IL_VERSION`.
fn parse_spirv_versions(languages: &str) -> Vec<(u8, u8)> {
    let parse_language = |language: &str| parse_version(language.strip_prefix("SPIR-V_")?);
    let mut versions: Vec<_> = languages.split_whitespace().filter_map(parse_language).collect();
    versions.sort_unstable();
    versions
}

#[cfg(test)]
mod tests {
    #[test]
    fn versions_are_sorted_and_other_languages_omitted() {
        assert_eq!(super::parse_spirv_versions("SPIR-V_1.2 PTX_7.0 SPIR-V_1.0 "), [(1, 0), (1, 2)]);
    }
}

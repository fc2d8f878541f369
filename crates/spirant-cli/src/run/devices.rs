//! `spirant devices`, and device selection by `--device`. Both number the OpenCL devices first, then the Vulkan ones.

use std::io::Write;

use spirant::{Extension, Options, TargetEnv, Version};
use spirant_run::{Error, vulkan};

use super::Result;

/// A device of either API.
pub enum Device {
    OpenCl(spirant_run::Device),
    Vulkan(Box<vulkan::Device>),
}

/// An open device of either API.
pub enum Context {
    OpenCl(Box<spirant_run::Context>),
    Vulkan(Box<vulkan::Context>),
}

/// The properties that translation depends on.
pub struct Properties<'d> {
    pub name: &'d str,
    pub max_spirv_version: Option<(u8, u8)>,
    pub spirv_extensions: &'d [String],
    pub local_memory: u64,
}

impl Device {
    pub fn get_properties(&self) -> Properties<'_> {
        let (name, max_spirv_version, spirv_extensions, local_memory) = match self {
            Self::OpenCl(it) => (&it.name, it.spirv_versions.last().copied(), &it.spirv_extensions, it.local_memory),
            Self::Vulkan(it) => (&it.name, Some(it.max_spirv_version()), &it.spirv_extensions, it.local_memory),
        };
        Properties { name, max_spirv_version, spirv_extensions, local_memory }
    }

    pub fn open_context(&self) -> Result<Context> {
        Ok(match self {
            Self::OpenCl(device) => Context::OpenCl(spirant_run::Context::new(device)?.into()),
            Self::Vulkan(device) => Context::Vulkan(vulkan::Context::new(device)?.into()),
        })
    }

    /// Returns the highest version of SPIR-V that the device accepts.
    pub fn get_max_version(&self) -> Result<Version> {
        let Properties { name, max_spirv_version, .. } = self.get_properties();
        let (major, minor) = max_spirv_version.ok_or_else(|| format!("{name} does not accept SPIR-V"))?;
        Ok(Version::from_word(u32::from_be_bytes([0, major, minor, 0])))
    }

    /// Adapts `options`, whose extensions are chosen already, to the device. `context` is on it.
    pub fn adapt_options(&self, context: &Context, options: &mut Options) -> Result<()> {
        options.max_version = options.max_version.min(self.get_max_version()?);
        if let Context::Vulkan(context) = context {
            if options.target_env == TargetEnv::OpenCl {
                let has_1_3 = context.device().version >= (1, 3);
                options.target_env = if has_1_3 { TargetEnv::Vulkan1_3 } else { TargetEnv::Vulkan1_2 };
            }
            options.device_fuses_fma = options.device_fuses_fma || context.probe_fused_multiply_add()?;
        }
        Ok(())
    }

    pub fn is_vulkan(&self) -> bool {
        matches!(self, Self::Vulkan(_))
    }

    fn describe_platform(&self) -> String {
        match self {
            Self::OpenCl(device) => format!("{}, {}", device.platform, device.version),
            Self::Vulkan(device) => format!("{}, Vulkan {}.{}", device.driver, device.version.0, device.version.1),
        }
    }
}

/// Enumerates devices in the order of their numbers. An API's library is opened only once the iteration reaches it.
fn iterate_devices(errors: &mut Vec<Error>) -> impl Iterator<Item = Device> {
    let apis: [fn() -> spirant_run::Result<Vec<Device>>; 2] = [
        || Ok(spirant_run::Device::all()?.into_iter().map(Device::OpenCl).collect()),
        || Ok(vulkan::Device::all()?.into_iter().map(Box::new).map(Device::Vulkan).collect()),
    ];
    apis.into_iter().flat_map(|list_devices| list_devices().map_err(|error| errors.push(error)).unwrap_or_default())
}

fn join_errors(errors: &[Error]) -> String {
    errors.iter().map(Error::to_string).collect::<Vec<_>>().join("\n")
}

/// Prints every device.
pub fn print_devices(out: &mut impl Write) -> Result<()> {
    let join_or_none = |items: &[String]| if items.is_empty() { "none".to_owned() } else { items.join(" ") };
    let mut errors = Vec::new();
    let devices: Vec<_> = iterate_devices(&mut errors).collect();
    if devices.is_empty() {
        return Err(join_errors(&errors).into());
    }
    for (index, device) in devices.iter().enumerate() {
        let properties = device.get_properties();
        let versions = match device {
            Device::OpenCl(device) => device.spirv_versions.clone(),
            Device::Vulkan(device) => (0..=device.max_spirv_version().1).map(|minor| (1, minor)).collect(),
        };
        let versions: Vec<_> = versions.iter().map(|(major, minor)| format!("{major}.{minor}")).collect();
        writeln!(out, "{index}: {}", properties.name)?;
        writeln!(out, "   platform:   {}", device.describe_platform())?;
        writeln!(out, "   SPIR-V:     {}", join_or_none(&versions))?;
        writeln!(out, "   extensions: {}", join_or_none(properties.spirv_extensions))?;
        match device {
            Device::OpenCl(device) => writeln!(out, "   SVM:        {}", device.svm)?,
            Device::Vulkan(device) => {
                let sizes = device.sub_group_sizes.clone().filter(|size| size.is_power_of_two());
                writeln!(out, "   subgroups:  {}", Vec::from_iter(sizes.map(|size| size.to_string())).join(" "))?;
            }
        }
    }
    Ok(())
}

/// Prints the translation flags that `spirant run` chooses for the device that `pattern` selects.
pub fn print_flags(pattern: Option<&str>, out: &mut impl Write) -> Result<()> {
    let (device, mut options) = (select_device(pattern, None)?, Options::default());
    device.adapt_options(&device.open_context()?, &mut options)?;
    let environment = match options.target_env {
        TargetEnv::OpenCl => "opencl",
        TargetEnv::Vulkan1_2 => "vulkan1.2",
        _ => "vulkan1.3",
    };
    write!(out, "--target-env={environment} --spirv-max-version={}", options.max_version)?;
    let extensions =
        device.get_properties().spirv_extensions.iter().filter(|name| Extension::from_name(name).is_some());
    let extensions: Vec<_> = extensions.map(|name| format!("+{name}")).collect();
    if !extensions.is_empty() {
        write!(out, " --spirv-ext={}", extensions.join(","))?;
    }
    Ok(writeln!(out, "{}", if options.device_fuses_fma { " --device-fuses-fma" } else { "" })?)
}

/// Returns the device whose index is `pattern`, or the first with `pattern` in its name or platform, or else the first
/// that accepts SPIR-V. `is_vulkan` restricts the API.
pub fn select_device(pattern: Option<&str>, is_vulkan: Option<bool>) -> Result<Device> {
    if pattern.is_none() && is_vulkan == Some(true) {
        return Ok(Device::Vulkan(vulkan::Device::first()?.into()));
    }
    let has_api = |device: &Device| is_vulkan.is_none_or(|is_vulkan| is_vulkan == device.is_vulkan());
    let is_selected =
        |(index, device): &(usize, Device)| match pattern.map(|pattern| (pattern, pattern.parse::<usize>())) {
            None => has_api(device) && device.get_properties().max_spirv_version.is_some(),
            Some((_, Ok(expected_index))) => *index == expected_index,
            Some((pattern, Err(_))) => {
                let description = format!("{}\n{}", device.get_properties().name, device.describe_platform());
                has_api(device) && description.to_lowercase().contains(&pattern.to_lowercase())
            }
        };
    let mut errors = Vec::new();
    let found = iterate_devices(&mut errors).enumerate().find(is_selected);
    match (found, pattern) {
        (Some((_, device)), _) if has_api(&device) => Ok(device),
        (Some((index, device)), _) => {
            let [actual, expected] = if device.is_vulkan() { ["Vulkan", "OpenCL"] } else { ["OpenCL", "Vulkan"] };
            Err(format!("--device {index}: expected a device for {expected}, found one for {actual}").into())
        }
        (None, Some(pattern)) => Err(format!("no device matches `{pattern}`; `spirant devices` lists them").into()),
        (None, None) => {
            if !matches!(errors.first(), Some(Error::NoDevice(_) | Error::Driver { .. })) {
                errors.insert(0, Error::NoDevice("none of the devices accepts SPIR-V"));
            }
            Err(join_errors(&errors).into())
        }
    }
}

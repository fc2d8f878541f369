//! Building programs. Every kernel of a program has a known signature, and a failed build carries the driver's log.

use std::collections::HashMap;

use opencl3::kernel as cl;

use super::managed::{Managed, Variable, add_binders};
use super::raw_program::RawProgram;
use super::{Context, Device, DriverResultExt, Kernel};
use crate::error::{Error, Result, ensure};
use crate::module::declarations::LaunchRequirements;
use crate::{ImageKind, Module, Param, ValueType};

/// A program that the driver has built.
#[derive(Debug)]
pub struct Program<'a> {
    pub(super) context: &'a Context,
    variables: Vec<Variable<'a>>,
    pub(super) raw: RawProgram,
    kernels: Vec<(String, Vec<Param>)>,
    /// By kernel name.
    pub(super) requirements: HashMap<String, LaunchRequirements>,
}

impl Context {
    /// Builds a SPIR-V module. Drivers do not validate it.
    pub fn program(&self, spirv: &[u8]) -> Result<Program<'_>> {
        self.program_from_module(&Module::parse(spirv)?, "")
    }

    /// Builds a SPIR-V module, with options for `clBuildProgram`.
    pub fn program_from_module(&self, module: &Module, options: &str) -> Result<Program<'_>> {
        let device = self.device();
        if device.spirv_versions.is_empty() {
            return Err(Error::unsupported(&device.name, "SPIR-V"));
        }
        if module.is_vulkan() {
            return Err(Error::unsupported(&device.name, "a module that was translated for Vulkan"));
        }
        if module.declarations.address_bits != device.address_bits {
            return Err(Error::unsupported(
                &device.name,
                format!("modules with {}-bit pointers", module.declarations.address_bits),
            ));
        }
        let (words, variables) = add_binders(module)?;
        let raw = RawProgram::from_spirv(self, &words).map_driver_error("load the SPIR-V module")?;
        raw.build_for_device(device, &add_default_options(device, options))?;
        let requirements = module.declarations.requirements.clone();
        Ok(Program { context: self, variables, raw, kernels: module.kernels().to_vec(), requirements })
    }

    /// Builds OpenCL C with the driver's own compiler, with options for `clBuildProgram`.
    pub fn program_from_source(&self, source: &str, options: &str) -> Result<Program<'_>> {
        // To the driver, a length of zero means that the text ends with a NUL.
        ensure!(!source.is_empty(), "the source is empty");
        let raw = RawProgram::from_source(self, source).map_driver_error("load the source")?;
        raw.build_for_device(self.device(), &format!("-cl-kernel-arg-info {options}"))?;
        let mut requirements = HashMap::new();
        let query_signature = |name: &str| {
            let kernel = raw.create_kernel(name)?;
            let parameters = (0..kernel.num_args()?).map(|index| query_parameter(&kernel, index));
            let (parameters, image_kinds) = parameters.collect::<opencl3::Result<_>>()?;
            requirements.insert(name.to_owned(), LaunchRequirements { image_kinds, attributes: Default::default() });
            Ok((name.to_owned(), parameters))
        };
        let names = raw.query_kernel_names().map_driver_error("query the kernel names")?;
        let kernels: opencl3::Result<_> = names.split_terminator(';').map(query_signature).collect();
        let kernels = kernels.map_driver_error("query a kernel's parameters")?;
        Ok(Program { context: self, variables: Vec::new(), kernels, raw, requirements })
    }
}

/// Returns the options for building SPIR-V on `device`, followed by `options`.
fn add_default_options(device: &Device, options: &str) -> String {
    // Without a language version, Intel's runtime builds SPIR-V as OpenCL C 1.2, and then cannot link an atomic
    // operation on a generic pointer.
    let language = match device.api_version.0 {
        _ if options.contains("-cl-std=") => "",
        ..2 => "",
        2 => "-cl-std=CL2.0 ",
        3.. => "-cl-std=CL3.0 ",
    };
    // LLVM's `fdiv` and `llvm.sqrt` are correctly rounded. OpenCL's default allows 2.5 and 3 ulp for `float`.
    let rounding =
        if device.has_correctly_rounded_divide_sqrt { "-cl-fp32-correctly-rounded-divide-sqrt " } else { "" };
    format!("{language}{rounding}{options}")
}

fn query_parameter(kernel: &cl::Kernel, index: u32) -> opencl3::Result<(Param, Option<ImageKind>)> {
    let is_object = kernel.get_arg_access_qualifier(index)? != cl::CL_KERNEL_ARG_ACCESS_NONE;
    let type_name = kernel.get_arg_type_name(index)?;
    let image_kind = ImageKind::from_type_name(&type_name).filter(|_| is_object);
    let param = match (type_name.as_str(), kernel.get_arg_address_qualifier(index)?) {
        _ if image_kind.is_some() => Param::Image,
        ("sampler_t", _) => Param::Sampler,
        (name, _) if is_object || name == "queue_t" => Param::Unsupported,
        (_, cl::CL_KERNEL_ARG_ADDRESS_PRIVATE) => Param::Value(ValueType::Unknown),
        (_, cl::CL_KERNEL_ARG_ADDRESS_LOCAL) => Param::Local,
        _ => Param::Buffer(None),
    };
    Ok((param, image_kind))
}

impl<'a> Program<'a> {
    /// The kernel of this name.
    pub fn kernel(&self, name: &str) -> Result<Kernel<'_, 'a>> {
        let (name, parameters) = find_by_name("kernel", name, &self.kernels, |(name, _)| name)?;
        Ok(Kernel { program: self, name, parameters })
    }

    /// Every HIP managed variable.
    pub fn all_managed(&self) -> impl Iterator<Item = Managed<'_, 'a>> {
        self.variables.iter().map(|variable| Managed { program: self, variable })
    }

    /// The HIP managed variable of this name (mangled, if it is in a namespace).
    pub fn managed(&self, name: &str) -> Result<Managed<'_, 'a>> {
        let variable = find_by_name("managed variable", name, &self.variables, |variable| &variable.name)?;
        Ok(Managed { program: self, variable })
    }
}

fn find_by_name<'i, T>(kind: &'static str, name: &str, items: &'i [T], get_name: fn(&T) -> &String) -> Result<&'i T> {
    let create_error =
        || Error::NotFound { kind, name: name.to_owned(), known: items.iter().map(get_name).cloned().collect() };
    items.iter().find(|item| get_name(item) == name).ok_or_else(create_error)
}

//! Prepares the module of `spirant run`: reads or translates it, selects the kernel, and sets its constants.

use std::fs;
use std::io::{self, IsTerminal, Read};

use spirant::{FpContract, Input, MemoryScope, Options, Report, Translator};
use spirant_run::{Module, Number, Param, SHARED_MEMORY_SPEC_ID};

use super::devices::{Context, select_device};
use super::{Result, RunArgs};
use crate::inputs::open_libraries;
use crate::output::is_standard_stream;

/// The kernel to launch, in a module that is ready to build on an open device.
pub struct LoadedKernel {
    pub context: Context,
    pub module: Module,
    pub name: String,
    /// Empty if the module has no such kernel.
    pub parameters: Vec<Param>,
}

pub fn load_kernel(args: &RunArgs) -> Result<LoadedKernel> {
    let input_name = if is_standard_stream(&args.input) { "<stdin>".into() } else { args.input.display().to_string() };
    let input = read_input(args).map_err(|error| format!("{input_name}: {error}"))?;
    let parse_module = |spirv: &[u8]| Module::parse(spirv).map_err(|error| format!("{input_name}: {error}"));
    let given_module = Module::has_magic(&input).then(|| parse_module(&input)).transpose()?;
    let is_vulkan = given_module.as_ref().map(Module::is_vulkan).or(args.lowering.targets_vulkan());
    let device = select_device(args.device.as_deref(), is_vulkan)?;
    let properties = device.get_properties();
    let device_name = properties.name;
    let (max_version, context) = (device.get_max_version()?, device.open_context()?);
    let (mut module, report) = match given_module {
        Some(module) => reject_translation_flags(args).map(|()| (module, None))?,
        None => {
            let create_input = || Input::from_bytes(&input[..]).named(&input_name);
            let mut options = args.lowering.to_options(properties.spirv_extensions);
            device.adapt_options(&context, &mut options)?;
            let (spirv, report) = translate_kernel(args, create_input, options)?;
            (parse_module(&spirv)?, Some(report))
        }
    };
    if let version @ (major, minor) = module.version()
        && Some(version) > properties.max_spirv_version
    {
        return Err(
            format!("{device_name} does not accept SPIR-V {major}.{minor}; its maximum is {max_version}").into()
        );
    }
    let kernel_name = select_kernel(args, module.kernels().iter().map(|(name, _)| name))?;
    if !args.allow_undefined && !module.imports().is_empty() {
        let names = module.imports().join(", ");
        let advice = "link a definition with --library, or pass --allow-undefined if the driver has one";
        return Err(format!("{input_name}: undefined symbols: {names}; {advice}").into());
    }
    set_constants(args, properties.local_memory, &mut module)?;
    let parameters = match report.filter(|_| module.is_vulkan()) {
        // A Vulkan module has only the sizes of its parameters.
        Some(report) => report
            .kernels
            .iter()
            .find(|it| it.name == kernel_name)
            .map(|it| it.arguments.iter().map(|argument| argument.param).collect()),
        None => module.kernels().iter().find(|it| it.0 == kernel_name).map(|it| it.1.clone()),
    };
    Ok(LoadedKernel { context, module, name: kernel_name, parameters: parameters.unwrap_or_default() })
}

fn read_input(args: &RunArgs) -> io::Result<Vec<u8>> {
    if !is_standard_stream(&args.input) {
        return fs::read(&args.input);
    }
    if io::stdin().is_terminal() {
        return Err(io::Error::other("expected a file or a pipe, found a terminal; see `spirant run --help`"));
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}

/// These flags change results, so a SPIR-V input must not ignore them.
fn reject_translation_flags(args: &RunArgs) -> Result<()> {
    let has_contraction_flag = args.lowering.to_options(&[]).fp_contract != FpContract::On;
    let flags = [("--library", !args.library.is_empty()), ("--spirv-fp-contract", has_contraction_flag)];
    match flags.into_iter().find(|&(_, is_given)| is_given) {
        Some((flag, _)) => Err(format!("{flag}: expected an input of LLVM IR, found SPIR-V").into()),
        None => Ok(()),
    }
}

/// Translates the selected kernel and the code that it reaches.
fn translate_kernel<'i>(
    args: &RunArgs,
    create_input: impl Fn() -> Input<'i>,
    options: Options,
) -> Result<(Vec<u8>, Report)> {
    let mut translator = Translator::new(options);
    // The process's memory includes the driver.
    translator.options.memory_scope = MemoryScope::Translation;
    let libraries = open_libraries(&args.library, &translator.options)?;
    let libraries: Vec<_> = libraries.iter().collect();
    let kernel_name = match &args.kernel {
        Some(name) => name.clone(),
        None => {
            let report = translator.link([create_input()], &libraries, io::sink())?;
            select_kernel(args, report.kernels.iter().map(|kernel| &kernel.name))?
        }
    };
    translator.options.kernels = vec![kernel_name];
    let mut spirv = Vec::new();
    let report = translator.link([create_input()], &libraries, &mut spirv)?;
    Ok((spirv, report))
}

fn select_kernel<'n>(args: &RunArgs, names: impl Iterator<Item = &'n String>) -> Result<String> {
    // clang makes a kernel of the global constructors of C++ for OpenCL.
    let names = names.filter(|name| !name.starts_with("_GLOBAL__sub_I_"));
    match (&args.kernel, &names.cloned().collect::<Vec<_>>()[..]) {
        (Some(name), _) | (None, [name]) => Ok(name.clone()),
        (None, []) => Err("the module has no kernel".into()),
        (None, names) => Err(format!("select a kernel with --kernel: {}", names.join(", ")).into()),
    }
}

fn set_constants(args: &RunArgs, local_memory: u64, module: &mut Module) -> Result<()> {
    for constant in &args.spec_const {
        module.set_specialization_constant(constant.id, constant.value_type, constant.bits)?;
    }
    let find_shared_memory =
        |module: &Module| module.specialization_constants().find(|constant| constant.id == SHARED_MEMORY_SPEC_ID);
    if let Some(size) = args.shared_memory {
        find_shared_memory(module).ok_or("--shared-memory: the kernel uses no `extern __shared__` array")?;
        // A SPIR-V array has at least one element.
        let length_type = Number { float: false, bits: 32, lanes: 1 };
        module.set_specialization_constant(SHARED_MEMORY_SPEC_ID, length_type, size.max(1).into())?;
    }
    match find_shared_memory(module).map(|constant| constant.default_bits) {
        Some(size) if !(1..=local_memory).contains(&size) => {
            Err(format!("--shared-memory: expected 1 to {local_memory} bytes on this device, found {size}").into())
        }
        _ => Ok(()),
    }
}

//! Builds and launches a kernel, and prints its results. Every repetition starts from the same memory contents.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use spirant_run::{Arg, Buffer, Context, Image, ImageLayout, Kernel, Module, Param, Program, Range, ValueType, vulkan};

use super::devices;
use super::element::Element;
use super::module::LoadedKernel;
use super::spec::{ArgSpec, ManagedSpec};
use super::{Result, RunArgs};
use crate::output::Output;

/// The device memory of an argument.
enum Memory<B, I> {
    Buffer(B),
    Image(I),
}

/// For each argument, its memory if it has any.
type Memories<B, I> = Vec<Option<Memory<B, I>>>;

/// Builds the module and runs the kernel `--repeat` times, then prints or saves the results.
pub fn launch_kernel(args: &RunArgs, kernel: &LoadedKernel, out: &mut impl Write) -> Result<()> {
    let LoadedKernel { context, module, name, parameters } = kernel;
    check_number_types(args, name, parameters)?;
    let mut times = match context {
        devices::Context::OpenCl(context) => launch_on_opencl(args, context, module, name, out)?,
        devices::Context::Vulkan(context) => launch_on_vulkan(args, context, module, name, out)?,
    };
    if args.repeat.is_some() {
        print_times(out, &mut times)?;
    }
    Ok(())
}

/// Calls `run` `--repeat` times. Returns the last program and result, and every time.
fn repeat_launch<P, R>(
    args: &RunArgs,
    module: &Module,
    build: impl Fn() -> Result<P>,
    run: impl Fn(&P) -> Result<(Duration, R)>,
) -> Result<(P, R, Vec<Duration>)> {
    let (mut program, mut times) = (build()?, Vec::new());
    for _ in 1..args.repeat.unwrap_or(1) {
        times.push(run(&program)?.0);
        // Program-scope variables are initialized only by a build.
        if module.has_mutable_globals() {
            program = build()?;
        }
    }
    let (time, result) = run(&program)?;
    times.push(time);
    Ok((program, result, times))
}

fn launch_on_opencl(
    args: &RunArgs,
    context: &Context,
    module: &Module,
    name: &str,
    out: &mut impl Write,
) -> Result<Vec<Duration>> {
    let (program, buffers, times) = repeat_launch(
        args,
        module,
        || build_program(args, context, module),
        |program| run_once(args, context, program.kernel(name)?),
    )?;
    output_buffers(args, &buffers, (Buffer::read, Image::read), out)?;
    for ManagedSpec { name, element, .. } in args.managed.iter().map(|variable| &variable.spec) {
        print_values(out, name, element, &program.managed(name)?.get()?, args.hex)?;
    }
    Ok(times)
}

fn launch_on_vulkan(
    args: &RunArgs,
    context: &vulkan::Context,
    module: &Module,
    name: &str,
    out: &mut impl Write,
) -> Result<Vec<Duration>> {
    let opencl_flags = [("--managed", !args.managed.is_empty()), ("--build-options", !args.build_options.is_empty())];
    if let Some((flag, _)) = opencl_flags.into_iter().find(|&(_, is_given)| is_given) {
        return Err(format!("{flag}: expected an OpenCL device, found a Vulkan device").into());
    }
    let run = |program: &vulkan::Program| {
        let buffers = create_buffers(
            args,
            |size| context.check_allocation(size),
            |bytes| context.buffer(bytes),
            |layout, bytes| context.create_image(layout, bytes),
        )?;
        let values = args.arg_specs().zip(&buffers).filter_map(|(spec, buffer)| match spec {
            ArgSpec::Number(_, bytes) | ArgSpec::Struct(bytes) => Some(vulkan::Arg::Bytes(bytes)),
            ArgSpec::Local(size) => Some(vulkan::Arg::Local(*size)),
            ArgSpec::Sampler(mode) => Some(vulkan::Arg::Sampler(*mode)),
            ArgSpec::Buffer { .. } => buffer.as_ref().map(|memory| match memory {
                Memory::Buffer(buffer) => vulkan::Arg::Buffer(buffer),
                Memory::Image(image) => vulkan::Arg::Image(image),
            }),
        });
        let (range, values) = (Range::new(&args.global).local(&args.local), values.collect::<Vec<_>>());
        let time = program.run_at_offset(
            name,
            &range,
            args.get_global_offset()?,
            &values,
            &mut BufWriter::new(io::stdout()),
        )?;
        Ok((time, buffers))
    };
    let (_, buffers, times) = repeat_launch(args, module, || Ok(context.program_from_module(module)?), run)?;
    output_buffers(args, &buffers, (vulkan::Buffer::read, vulkan::Image::read), out).map(|()| times)
}

/// Saves or prints the contents of each buffer and image.
fn output_buffers<B, I>(
    args: &RunArgs,
    buffers: &Memories<B, I>,
    (read_buffer, read_image): (
        impl Fn(&B) -> spirant_run::Result<Vec<u8>>,
        impl Fn(&I) -> spirant_run::Result<Vec<u8>>,
    ),
    out: &mut impl Write,
) -> Result<()> {
    for (index, (spec, buffer)) in args.arg_specs().zip(buffers).enumerate() {
        let (ArgSpec::Buffer { element, .. }, Some(buffer)) = (spec, buffer) else { continue };
        let bytes = match buffer {
            Memory::Buffer(buffer) => read_buffer(buffer)?,
            Memory::Image(image) => read_image(image)?,
        };
        let paths: Vec<_> = args.save.iter().filter(|save| save.index == index).map(|save| &save.path).collect();
        if paths.is_empty() {
            print_values(out, &format!("arg {index}"), element, &bytes, args.hex)?;
        }
        for path in paths {
            let mut file = Output::new(path.clone(), true)?;
            file.write_all(&bytes)?;
            file.commit()?;
        }
    }
    Ok(())
}

/// Fails if a value has another type than its parameter. A buffer gives only a warning, because a kernel may cast its
/// pointers. The loader checks the number and the kinds of the arguments.
fn check_number_types(args: &RunArgs, name: &str, parameters: &[Param]) -> Result<()> {
    let pairs = args.arg_specs().zip(parameters).filter(|_| args.args.len() == parameters.len());
    for (index, pair) in pairs.enumerate() {
        match pair {
            (ArgSpec::Number(actual, _), Param::Value(ValueType::Number(expected))) if actual != expected => {
                return Err(format!("argument {index} of kernel `{name}`: expected {expected}, found {actual}").into());
            }
            // A byte type on either side is compatible with any type.
            (ArgSpec::Buffer { element, .. }, Param::Buffer(Some(expected)))
                if element.size > 1 && expected.bits > 8 && element.to_number(expected.lanes) != *expected =>
            {
                let actual = element.name;
                let message = format_args!("argument {index}: expected a buffer of {expected}, found one of {actual}");
                crate::print_diagnostic("warning", &message);
            }
            _ => {}
        }
    }
    Ok(())
}

/// Builds the module and sets its managed variables.
fn build_program<'c>(args: &RunArgs, context: &'c Context, module: &Module) -> Result<Program<'c>> {
    let program = context.program_from_module(module, &args.build_options)?;
    for ManagedSpec { name, element, value } in args.managed.iter().map(|variable| &variable.spec) {
        let variable = program.managed(name)?;
        let (size, Element { name: type_name, size: element_size, .. }) = (variable.size(), element);
        if !size.is_multiple_of(*element_size) {
            return Err(
                format!("`{name}`: expected a multiple of {element_size} bytes for {type_name}, found {size}").into()
            );
        }
        value.as_ref().map_or(Ok(()), |value| variable.set(value))?;
    }
    Ok(program)
}

/// Runs the kernel on new buffers. Returns its time, and the memory of its arguments.
fn run_once<'c>(
    args: &RunArgs,
    context: &'c Context,
    kernel: Kernel<'_, '_>,
) -> Result<(Duration, Memories<Buffer<'c>, Image<'c>>)> {
    let buffers = create_buffers(
        args,
        |size| context.check_allocation(size),
        |bytes| context.buffer(bytes),
        |layout, bytes| context.create_image(layout, bytes),
    )?;
    let create_sampler = |spec: &ArgSpec| match spec {
        ArgSpec::Sampler(mode) => context.sampler(mode.normalized, mode.addressing, mode.filter).map(Some),
        _ => Ok(None),
    };
    let samplers = args.arg_specs().map(create_sampler).collect::<spirant_run::Result<Vec<_>>>()?;
    let values = args.arg_specs().zip(&buffers).zip(&samplers).filter_map(|((spec, buffer), sampler)| match spec {
        ArgSpec::Number(number, bytes) => Some(Arg::Number(*number, bytes.clone())),
        ArgSpec::Struct(bytes) => Some(Arg::Bytes(bytes)),
        ArgSpec::Local(size) => Some(Arg::Local(*size)),
        ArgSpec::Sampler(_) => sampler.as_ref().map(Arg::Sampler),
        ArgSpec::Buffer { .. } => buffer.as_ref().map(|memory| match memory {
            Memory::Buffer(buffer) => Arg::Buffer(buffer),
            Memory::Image(image) => Arg::Image(image),
        }),
    });
    let (range, values) = (Range::new(&args.global).local(&args.local), values.collect::<Vec<_>>());
    let time = kernel.launch_at_offset(&range, args.get_global_offset()?, &values)?.wait()?;
    Ok((time, buffers))
}

/// Creates and initializes each buffer and image.
fn create_buffers<B, I>(
    args: &RunArgs,
    check_size: impl Fn(usize) -> spirant_run::Result<()>,
    create: impl Fn(&[u8]) -> spirant_run::Result<B>,
    create_image: impl Fn(ImageLayout, &[u8]) -> spirant_run::Result<I>,
) -> Result<Memories<B, I>> {
    let create_buffer = |spec: &ArgSpec| {
        let ArgSpec::Buffer { prefix, size, image, .. } = spec else { return Ok(None) };
        check_size(*size)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(*size).or(Err(spirant_run::Error::OutOfMemory { size: *size }))?;
        bytes.extend_from_slice(prefix);
        bytes.resize(*size, 0);
        Ok(Some(match *image {
            Some(layout) => Memory::Image(create_image(layout, &bytes)?),
            None => Memory::Buffer(create(&bytes)?),
        }))
    };
    args.arg_specs().map(create_buffer).collect()
}

fn print_values(out: &mut impl Write, label: &str, element: &Element, bytes: &[u8], hex: bool) -> Result<()> {
    write!(out, "{label}:")?;
    element.format_values(bytes, hex).try_for_each(|value| write!(out, " {value}"))?;
    Ok(writeln!(out)?)
}

fn print_times(out: &mut impl Write, times: &mut [Duration]) -> Result<()> {
    times.sort_unstable();
    let count = times.len();
    let (min, median, max) = (times[0], (times[(count - 1) / 2] + times[count / 2]) / 2, times[count - 1]);
    Ok(writeln!(out, "kernel time over {count} runs: min {min:.1?}, median {median:.1?}, max {max:.1?}")?)
}

//! Launches a [`Call`] in this process, with newly allocated buffers.

use std::time::Duration;

use anyhow::Result;
use spirant_run::{Arg, Buffer, Context, Image, Program, Range, Sampler, SamplerMode, vulkan};

use crate::device::{Call, Input};

enum Object<'a> {
    Buffer(Buffer<'a>),
    Image(Image<'a>),
    Sampler(Sampler<'a>),
    Value(Arg<'a>),
}

enum VulkanObject<'a> {
    Buffer(vulkan::Buffer<'a>),
    Image(vulkan::Image<'a>),
    Value(vulkan::Arg<'a>),
}

/// The final contents of the call's buffers and images, and the kernel's time on the device.
pub fn launch_call(context: &Context, program: &Program<'_>, call: &Call) -> Result<(Vec<Vec<u32>>, Duration)> {
    let objects: Vec<_> = call.args.iter().map(|input| create_object(context, input)).collect::<Result<_>>()?;
    let args = objects.iter().map(|object| match object {
        Object::Buffer(buffer) => Arg::Buffer(buffer),
        Object::Image(image) => Arg::Image(image),
        Object::Sampler(sampler) => Arg::Sampler(sampler),
        Object::Value(arg) => arg.clone(),
    });
    let (range, args) = (Range::new(&call.global).local(&call.local), args.collect::<Vec<_>>());
    let time = program.kernel(&call.kernel)?.launch_at_offset(&range, call.offset, &args)?.wait()?;
    let memory = objects.iter().filter_map(|object| match object {
        Object::Buffer(buffer) => Some(buffer.read()),
        Object::Image(image) => Some(image.read()),
        Object::Sampler(_) | Object::Value(_) => None,
    });
    Ok((memory.collect::<Result<_, _>>()?, time))
}

/// Like [`launch_call`], on Vulkan.
pub fn launch_vulkan_call(
    context: &vulkan::Context,
    program: &vulkan::Program<'_>,
    call: &Call,
) -> Result<Vec<Vec<u32>>> {
    let objects: Vec<_> = call.args.iter().map(|input| create_vulkan_object(context, input)).collect::<Result<_>>()?;
    let args = objects.iter().map(|object| match object {
        VulkanObject::Buffer(buffer) => vulkan::Arg::Buffer(buffer),
        VulkanObject::Image(image) => vulkan::Arg::Image(image),
        VulkanObject::Value(arg) => *arg,
    });
    let (range, args) = (Range::new(&call.global).local(&call.local), args.collect::<Vec<_>>());
    program.run_at_offset(&call.kernel, &range, call.offset, &args, &mut std::io::stdout())?;
    let memory = objects.iter().filter_map(|object| match object {
        VulkanObject::Buffer(buffer) => Some(buffer.read()),
        VulkanObject::Image(image) => Some(image.read()),
        VulkanObject::Value(_) => None,
    });
    Ok(memory.collect::<Result<_, _>>()?)
}

fn create_object<'a>(context: &'a Context, input: &'a Input) -> Result<Object<'a>> {
    Ok(match input {
        Input::Buffer(words) => Object::Buffer(context.buffer(words)?),
        Input::Value(bytes) => Object::Value(Arg::Bytes(bytes)),
        Input::Local(size) => Object::Value(Arg::Local(*size)),
        Input::Image { layout, words } => Object::Image(context.create_image(layout.parse()?, words)?),
        Input::Sampler(modes) => {
            let SamplerMode { normalized, addressing, filter } = modes.parse()?;
            Object::Sampler(context.sampler(normalized, addressing, filter)?)
        }
    })
}

fn create_vulkan_object<'a>(context: &'a vulkan::Context, input: &'a Input) -> Result<VulkanObject<'a>> {
    Ok(match input {
        Input::Buffer(words) => VulkanObject::Buffer(context.buffer(words)?),
        Input::Value(bytes) => VulkanObject::Value(vulkan::Arg::Bytes(bytes)),
        Input::Local(size) => VulkanObject::Value(vulkan::Arg::Local(*size)),
        Input::Image { layout, words } => VulkanObject::Image(context.create_image(layout.parse()?, words)?),
        Input::Sampler(modes) => VulkanObject::Value(vulkan::Arg::Sampler(modes.parse()?)),
    })
}

//! Checks the arguments of a launch, and encodes them as the reflection describes.

use ash::vk::DescriptorType;

use super::{Buffer, Context, Image};
use crate::error::{Error, Result, ensure};
use crate::memory::check_local_memory_size;
use crate::module::reflection::{Field, KernelReflection, Location};
use crate::signature::check_argument_types;
use crate::{Param, SamplerMode, ValueType};

/// An argument of a launch.
#[derive(Clone, Copy, Debug)]
pub enum Arg<'a> {
    /// The bytes of a scalar, vector or struct.
    Bytes(&'a [u8]),
    /// A buffer.
    Buffer(&'a Buffer<'a>),
    /// This many bytes of local memory for each work-group.
    Local(usize),
    /// An image.
    Image(&'a Image<'a>),
    /// A sampler.
    Sampler(SamplerMode),
}

impl Arg<'_> {
    fn to_param(self) -> Param {
        match self {
            Self::Bytes(bytes) => Param::Value(ValueType::Aggregate(bytes.len())),
            Self::Buffer(_) => Param::Buffer(None),
            Self::Local(_) => Param::Local,
            Self::Image(_) => Param::Image,
            Self::Sampler(_) => Param::Sampler,
        }
    }

    fn context(&self) -> Option<&Context> {
        match self {
            Self::Buffer(buffer) => Some(buffer.context()),
            Self::Image(image) => Some(image.context),
            _ => None,
        }
    }
}

/// The encoded arguments of one launch.
pub(super) struct Parameters<'a> {
    pub push_constants: Vec<u8>,
    pub uniforms: Vec<u8>,
    /// The `SpecId` and the value of each specialization constant.
    pub constants: Vec<[u32; 2]>,
    pub images: Vec<(u32, DescriptorType, &'a Image<'a>)>,
}

impl<'a> Parameters<'a> {
    pub fn encode(
        context: &Context,
        kernel: &KernelReflection,
        push_constant_bytes: u32,
        args: &[Arg<'a>],
    ) -> Result<Self> {
        let (device, name) = (context.device(), &kernel.name);
        check_argument_types(name, &kernel.list_parameters(), args.iter().map(|arg| arg.to_param()))?;
        if kernel.uniform_bytes > device.limits.max_uniform_buffer_range {
            return Err(Error::unsupported(&device.name, format!("{} bytes of arguments", kernel.uniform_bytes)));
        }
        let mut parameters = Self {
            push_constants: vec![0; push_constant_bytes as usize],
            uniforms: vec![0; kernel.uniform_bytes as usize],
            constants: Vec::new(),
            images: Vec::new(),
        };
        for (index, (argument, &arg)) in kernel.arguments.iter().zip(args).enumerate() {
            let is_same_context = arg.context().is_none_or(|own| std::ptr::eq(own, context));
            ensure!(is_same_context, "argument {index} of kernel `{name}` belongs to another context");
            match (argument.location, arg) {
                (location, Arg::Bytes(bytes)) => parameters.write_bytes(location, bytes),
                (location, Arg::Buffer(buffer)) => parameters.write_bytes(location, &buffer.address().to_le_bytes()),
                (Location::Local { spec_id, element_size }, Arg::Local(size)) => {
                    ensure!(size > 0, "argument {index} of kernel `{name}`: expected at least 1 byte, found 0");
                    check_local_memory_size(size as u64, device.local_memory)?;
                    parameters.constants.push([spec_id, (size as u32).div_ceil(element_size.max(1))]);
                }
                (Location::Descriptor { binding, ty, kind }, Arg::Image(image)) => {
                    image.layout.kind.check_parameter(kind, index, name)?;
                    let is_storage = matches!(ty, DescriptorType::STORAGE_IMAGE | DescriptorType::STORAGE_TEXEL_BUFFER);
                    if is_storage && !image.is_writable {
                        return Err(Error::unsupported(
                            &device.name,
                            format!("writes to the format of argument {index}"),
                        ));
                    }
                    parameters.images.push((binding, ty, image));
                }
                _ => {}
            }
        }
        for &(index, field, location) in &kernel.fields {
            let word = match (field, args.get(index as usize)) {
                (Field::ChannelOrder, Some(Arg::Image(image))) => image.layout.channels as u32,
                (Field::ChannelDataType, Some(Arg::Image(image))) => image.layout.texel() as u32,
                (Field::SamplerMask, Some(Arg::Sampler(mode))) => mode.encode_mask(),
                _ => return Err(Error::InvalidModule("the reflection describes a field that its argument lacks")),
            };
            parameters.write_bytes(location, &word.to_le_bytes());
        }
        Ok(parameters)
    }

    /// The reflection's sizes cover `bytes` at `location`.
    pub fn write_bytes(&mut self, location: Location, bytes: &[u8]) {
        let (block, offset) = match location {
            Location::PushConstant(offset) => (&mut self.push_constants, offset),
            Location::Uniform(offset) => (&mut self.uniforms, offset),
            _ => unreachable!("the argument types were checked"),
        };
        block[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }
}

//! OpenCL's images and samplers. The driver keeps its own copy of the texels.

use bytemuck::Pod;
use opencl3::memory::{self as cl, ClMem};
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format};

use super::{Buffer, Context, DriverResultExt};
use crate::error::Result;
use crate::memory::read_into_vec;
use crate::{Addressing, Channels, Filter, ImageKind, ImageLayout, Texel};

/// An image for a kernel's image parameter.
#[derive(Debug)]
pub struct Image<'a> {
    pub(super) context: &'a Context,
    pub(super) raw: cl::Image,
    pub(super) layout: ImageLayout,
    /// The texels of an `image1d_buffer_t`.
    buffer: Option<Buffer<'a>>,
}

/// A sampler for a kernel's `sampler_t` parameter.
#[derive(Debug)]
pub struct Sampler<'a> {
    pub(super) context: &'a Context,
    pub(super) raw: cl::Sampler,
}

impl Context {
    /// A two-dimensional RGBA image that holds a copy of `channels`, row by row.
    pub fn image<T: Pod>(&self, texel: Texel, width: usize, height: usize, channels: &[T]) -> Result<Image<'_>> {
        self.create_image(ImageLayout::new(ImageKind::Image2d, Channels::Rgba, texel, &[width, height])?, channels)
    }

    /// Creates an image that holds a copy of `channels`.
    pub fn create_image<T: Pod>(&self, layout: ImageLayout, channels: &[T]) -> Result<Image<'_>> {
        let bytes = bytemuck::cast_slice(channels);
        layout.check_contents(bytes)?;
        let buffer = (layout.kind == ImageKind::Image1dBuffer).then(|| self.buffer(bytes)).transpose()?;
        let format = cl_image_format {
            image_channel_order: layout.channels as u32,
            image_channel_data_type: layout.texel() as u32,
        };
        let descriptor = cl_image_desc {
            image_type: layout.kind as u32,
            image_width: layout.extent[0],
            image_height: layout.extent[1],
            image_depth: layout.extent[2],
            image_array_size: layout.layer_count,
            buffer: buffer.as_ref().map_or(std::ptr::null_mut(), |buffer| buffer.raw.get()),
            // SAFETY: the other fields are integers, for which zero means "not used".
            ..unsafe { std::mem::zeroed() }
        };
        let (flags, source) = match buffer {
            Some(_) => (cl::CL_MEM_READ_WRITE, std::ptr::null()),
            None => (cl::CL_MEM_READ_WRITE | cl::CL_MEM_COPY_HOST_PTR, bytes.as_ptr()),
        };
        // SAFETY: the driver reads the image's bytes, and only during this call.
        let raw = unsafe { cl::Image::create(&self.raw, flags, &format, &descriptor, source.cast_mut().cast()) };
        Ok(Image { context: self, raw: raw.map_driver_error("create an image")?, layout, buffer })
    }

    /// A sampler. With `normalized`, coordinates run from 0 to 1.
    pub fn sampler(&self, normalized: bool, addressing: Addressing, filter: Filter) -> Result<Sampler<'_>> {
        let raw = cl::Sampler::create(&self.raw, normalized.into(), addressing as u32, filter as u32);
        Ok(Sampler { context: self, raw: raw.map_driver_error("create a sampler")? })
    }
}

impl Image<'_> {
    /// The channels, row by row, once the work queued so far is done.
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        if let Some(buffer) = &self.buffer {
            return buffer.read();
        }
        let (origin, mut region) = ([0; 3], self.layout.extent);
        region[if self.layout.kind == ImageKind::Image1dArray { 1 } else { 2 }] *= self.layout.layer_count;
        read_into_vec(self.layout.size(), |bytes| {
            let (queue, destination) = (&self.context.queue, bytes.as_mut_ptr().cast());
            // SAFETY: `bytes` has the size of the image, and the read blocks.
            let read = unsafe {
                queue.enqueue_read_image(
                    &self.raw,
                    CL_BLOCKING,
                    origin.as_ptr(),
                    region.as_ptr(),
                    0,
                    0,
                    destination,
                    &[],
                )
            };
            read.map(drop).map_driver_error("read an image")
        })
    }
}

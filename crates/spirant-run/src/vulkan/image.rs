//! Images and texel buffers. An image is always in the layout `GENERAL`.

use ash::prelude::VkResult;
use ash::vk::{self, BufferUsageFlags, FormatFeatureFlags as Feature, ImageUsageFlags as Usage};
use bytemuck::Pod;

use super::buffer::{Allocation, read_through_staging};
use super::{Context, VulkanResultExt};
use crate::error::{Error, Result};
use crate::{Channels, ImageKind, ImageLayout, Texel};

/// An image for a kernel's image parameter.
#[derive(Debug)]
pub struct Image<'a> {
    pub(super) context: &'a Context,
    pub(super) layout: ImageLayout,
    /// The objects of an `image1d_buffer_t`.
    buffer: Option<Allocation<'a>>,
    pub(super) buffer_view: vk::BufferView,
    /// The objects of any other kind.
    raw: vk::Image,
    memory: vk::DeviceMemory,
    pub(super) view: vk::ImageView,
    /// Whether the device can write to its format.
    pub(super) is_writable: bool,
}

fn get_format(layout: &ImageLayout) -> vk::Format {
    use vk::Format as F;
    let [r, rg, rgba] = match layout.texel() {
        Texel::Unorm8 => [F::R8_UNORM, F::R8G8_UNORM, F::R8G8B8A8_UNORM],
        Texel::Int => [F::R32_SINT, F::R32G32_SINT, F::R32G32B32A32_SINT],
        Texel::Uint => [F::R32_UINT, F::R32G32_UINT, F::R32G32B32A32_UINT],
        Texel::Float => [F::R32_SFLOAT, F::R32G32_SFLOAT, F::R32G32B32A32_SFLOAT],
    };
    match layout.channels {
        Channels::R | Channels::Depth => r,
        Channels::Rg => rg,
        Channels::Rgba => rgba,
    }
}

impl Context {
    /// Creates an image that holds a copy of `channels`.
    pub fn create_image<T: Pod>(&self, layout: ImageLayout, channels: &[T]) -> Result<Image<'_>> {
        let (device, bytes) = (self.device(), bytemuck::cast_slice(channels));
        layout.check_contents(bytes)?;
        self.check_allocation(bytes.len())?;
        let limits = &device.limits;
        let max_side = match layout.kind {
            ImageKind::Image1dBuffer => limits.max_texel_buffer_elements,
            ImageKind::Image1d | ImageKind::Image1dArray => limits.max_image_dimension1_d,
            ImageKind::Image2d | ImageKind::Image2dArray => limits.max_image_dimension2_d,
            ImageKind::Image3d => limits.max_image_dimension3_d,
        };
        let ImageLayout { extent, layer_count, .. } = layout;
        if extent.iter().any(|&side| side > max_side as usize) || layer_count > limits.max_image_array_layers as usize {
            return Err(Error::unsupported(
                &device.name,
                format!("an image of size {extent:?} with {layer_count} layers"),
            ));
        }
        // SAFETY: the device belongs to the instance.
        let properties =
            unsafe { device.instance.raw.get_physical_device_format_properties(device.raw, get_format(&layout)) };
        let is_buffer = layout.kind == ImageKind::Image1dBuffer;
        let features = if is_buffer { properties.buffer_features } else { properties.optimal_tiling_features };
        let mut image = Image {
            context: self,
            layout,
            buffer: None,
            buffer_view: vk::BufferView::null(),
            raw: vk::Image::null(),
            memory: vk::DeviceMemory::null(),
            view: vk::ImageView::null(),
            is_writable: features.intersects(Feature::STORAGE_IMAGE | Feature::STORAGE_TEXEL_BUFFER),
        };
        let result =
            Allocation::create_mapped(self, bytes.len(), BufferUsageFlags::empty(), bytes).and_then(|(staging, _)| {
                if is_buffer { image.create_texel_buffer(&staging) } else { image.create_objects(&staging) }
            });
        result.map(|()| image).map_vulkan_error("create an image")
    }
}

impl Image<'_> {
    fn create_texel_buffer(&mut self, staging: &Allocation) -> VkResult<()> {
        let (size, mut usage) = (self.layout.size(), BufferUsageFlags::UNIFORM_TEXEL_BUFFER);
        if self.is_writable {
            usage |= BufferUsageFlags::STORAGE_TEXEL_BUFFER;
        }
        let buffer =
            self.buffer.insert(Allocation::new(self.context, size, usage, vk::MemoryPropertyFlags::DEVICE_LOCAL)?);
        let info =
            vk::BufferViewCreateInfo::default().buffer(buffer.raw).format(get_format(&self.layout)).range(size as u64);
        // SAFETY: Vulkan requires each of these formats of a uniform texel buffer.
        self.buffer_view = unsafe { self.context.raw.create_buffer_view(&info, None) }?;
        staging.copy_to(buffer, size)
    }

    fn create_objects(&mut self, staging: &Allocation) -> VkResult<()> {
        use vk::{ImageType as Type, ImageViewType as View};
        let (api, format, region) = (&self.context.raw, get_format(&self.layout), self.describe_region());
        let (ty, view_type) = match self.layout.kind {
            ImageKind::Image1d | ImageKind::Image1dBuffer => (Type::TYPE_1D, View::TYPE_1D),
            ImageKind::Image1dArray => (Type::TYPE_1D, View::TYPE_1D_ARRAY),
            ImageKind::Image2d => (Type::TYPE_2D, View::TYPE_2D),
            ImageKind::Image2dArray => (Type::TYPE_2D, View::TYPE_2D_ARRAY),
            ImageKind::Image3d => (Type::TYPE_3D, View::TYPE_3D),
        };
        let (layer_count, storage) =
            (region.image_subresource.layer_count, if self.is_writable { Usage::STORAGE } else { Usage::empty() });
        let info = vk::ImageCreateInfo::default()
            .image_type(ty)
            .format(format)
            .extent(region.image_extent)
            .mip_levels(1)
            .array_layers(layer_count)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST | storage);
        let range = vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        let range = range.level_count(1).layer_count(layer_count);
        // SAFETY: Vulkan requires each of these formats of a sampled image, the size is within the limits, and `drop`
        // destroys whichever objects were created.
        unsafe {
            self.raw = api.create_image(&info, None)?;
            let requirements = api.get_image_memory_requirements(self.raw);
            self.memory = self.context.allocate_memory(requirements, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            api.bind_image_memory(self.raw, self.memory, 0)?;
            let info = vk::ImageViewCreateInfo::default().image(self.raw).view_type(view_type).format(format);
            self.view = api.create_image_view(&info.subresource_range(range), None)?;
            let barrier = vk::ImageMemoryBarrier::default()
                .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)
                .new_layout(vk::ImageLayout::GENERAL)
                .image(self.raw)
                .subresource_range(range);
            let (source, target) = (vk::PipelineStageFlags::TOP_OF_PIPE, vk::PipelineStageFlags::TRANSFER);
            self.context.execute_commands(|commands| {
                api.cmd_pipeline_barrier(commands, source, target, vk::DependencyFlags::empty(), &[], &[], &[barrier]);
                api.cmd_copy_buffer_to_image(commands, staging.raw, self.raw, vk::ImageLayout::GENERAL, &[region]);
            })?;
        }
        Ok(())
    }

    /// Describes a copy of all texels.
    fn describe_region(&self) -> vk::BufferImageCopy {
        let [width, height, depth] = self.layout.extent.map(|side| side as u32);
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        vk::BufferImageCopy::default()
            .image_subresource(layers.layer_count(self.layout.layer_count as u32))
            .image_extent(vk::Extent3D { width, height, depth })
    }

    /// Returns the channels.
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        let (context, size, regions) = (self.context, self.layout.size(), [self.describe_region()]);
        read_through_staging(context, size, |staging| match &self.buffer {
            Some(buffer) => buffer.copy_to(staging, size),
            None => {
                // SAFETY: the image and the buffer outlive the submission.
                let record = |commands| unsafe {
                    context.raw.cmd_copy_image_to_buffer(
                        commands,
                        self.raw,
                        vk::ImageLayout::GENERAL,
                        staging.raw,
                        &regions,
                    )
                };
                context.execute_commands(record).map(drop)
            }
        })
    }
}

impl Drop for Image<'_> {
    fn drop(&mut self) {
        let api = &self.context.raw;
        // SAFETY: no submission is pending. A null handle is ignored.
        unsafe {
            api.destroy_buffer_view(self.buffer_view, None);
            api.destroy_image_view(self.view, None);
            api.destroy_image(self.raw, None);
            api.free_memory(self.memory, None);
        }
    }
}

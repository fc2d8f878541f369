//! Buffers in device-local memory, which the host reaches through temporary staging buffers.

use ash::prelude::VkResult;
use ash::vk::{self, BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
use bytemuck::Pod;

use super::{Context, VulkanResultExt};
use crate::error::{Result, ensure};
use crate::memory::read_into_vec;

/// A narrow atomic accesses a whole word, and a uniform buffer is read in units of this many bytes.
const SIZE_GRANULARITY: usize = 16;

/// A `VkBuffer` with its own memory.
#[derive(Debug)]
pub(super) struct Allocation<'a> {
    context: &'a Context,
    pub raw: vk::Buffer,
    memory: vk::DeviceMemory,
}

impl<'a> Allocation<'a> {
    pub fn new(context: &'a Context, size: usize, usage: Usage, properties: Memory) -> VkResult<Self> {
        let (api, size) = (&context.raw, size.next_multiple_of(SIZE_GRANULARITY) as u64);
        let usage = usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::SHADER_DEVICE_ADDRESS;
        // SAFETY: the structures are valid, and `drop` frees whatever was created.
        unsafe {
            let raw = api.create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)?;
            let mut allocation = Self { context, raw, memory: vk::DeviceMemory::null() };
            allocation.memory = context.allocate_memory(api.get_buffer_memory_requirements(raw), properties)?;
            api.bind_buffer_memory(raw, allocation.memory, 0)?;
            Ok(allocation)
        }
    }

    /// Allocates host-visible memory that starts with `contents`. Returns it with its mapping.
    pub fn create_mapped(
        context: &'a Context,
        size: usize,
        usage: Usage,
        contents: &[u8],
    ) -> VkResult<(Self, *mut u8)> {
        assert!(contents.len() <= size, "the contents exceed the allocation");
        let allocation = Self::new(context, size, usage, Memory::HOST_VISIBLE | Memory::HOST_COHERENT)?;
        // SAFETY: the memory is new and has at least `size` bytes. Freeing it unmaps it.
        unsafe {
            let mapping = context.raw.map_memory(allocation.memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
            mapping.cast::<u8>().copy_from_nonoverlapping(contents.as_ptr(), contents.len());
            Ok((allocation, mapping.cast()))
        }
    }

    /// Copies the first `size` bytes, which both allocations must have.
    pub fn copy_to(&self, target: &Self, size: usize) -> VkResult<()> {
        let region = vk::BufferCopy::default().size(size as u64);
        // SAFETY: both buffers outlive the submission.
        let record = |commands| unsafe { self.context.raw.cmd_copy_buffer(commands, self.raw, target.raw, &[region]) };
        self.context.execute_commands(record).map(drop)
    }
}

impl Drop for Allocation<'_> {
    fn drop(&mut self) {
        // SAFETY: every submission has completed before the call that made it returns.
        unsafe {
            self.context.raw.destroy_buffer(self.raw, None);
            self.context.raw.free_memory(self.memory, None);
        }
    }
}

/// Global memory on a device.
#[derive(Debug)]
pub struct Buffer<'a> {
    pub(super) allocation: Allocation<'a>,
    size: usize,
}

impl Context {
    /// Creates a buffer with a copy of `values`.
    pub fn buffer<T: Pod>(&self, values: &[T]) -> Result<Buffer<'_>> {
        let buffer = self.allocate_buffer(size_of_val(values))?;
        buffer.write(values).map(|()| buffer)
    }

    /// Creates a buffer whose contents are undefined.
    pub(super) fn allocate_buffer(&self, size: usize) -> Result<Buffer<'_>> {
        self.check_allocation(size)?;
        let allocation = Allocation::new(self, size, Usage::STORAGE_BUFFER, Memory::DEVICE_LOCAL);
        Ok(Buffer { allocation: allocation.map_vulkan_error("allocate a buffer")?, size })
    }
}

impl Buffer<'_> {
    /// The size in bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The device address, which a kernel may load from memory and use as a pointer while this buffer exists.
    pub fn address(&self) -> u64 {
        let info = vk::BufferDeviceAddressInfo::default().buffer(self.allocation.raw);
        // SAFETY: the buffer was created and bound for device addresses.
        unsafe { self.context().raw.get_buffer_device_address(&info) }
    }

    pub(super) fn context(&self) -> &Context {
        self.allocation.context
    }

    /// Replaces the whole contents.
    pub fn write<T: Pod>(&self, values: &[T]) -> Result<()> {
        let (size, bytes) = (self.size, bytemuck::cast_slice(values));
        ensure!(bytes.len() == size, "buffer contents: expected {size} bytes, found {}", bytes.len());
        self.write_prefix(bytes)
    }

    /// Returns the contents.
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        self.read_prefix(self.size)
    }

    /// Returns the first `size` bytes, which it must have.
    pub(super) fn read_prefix<T: Pod>(&self, size: usize) -> Result<Vec<T>> {
        read_through_staging(self.context(), size, |staging| self.allocation.copy_to(staging, size))
    }

    /// Replaces the first bytes, which it must have.
    pub(super) fn write_prefix(&self, bytes: &[u8]) -> Result<()> {
        Allocation::create_mapped(self.context(), bytes.len(), Usage::empty(), bytes)
            .and_then(|(staging, _)| staging.copy_to(&self.allocation, bytes.len()))
            .map_vulkan_error("write a buffer")
    }
}

/// Returns the `size` bytes that `fill` copies to a staging buffer.
pub(super) fn read_through_staging<T: Pod>(
    context: &Context,
    size: usize,
    fill: impl FnOnce(&Allocation) -> VkResult<()>,
) -> Result<Vec<T>> {
    read_into_vec(size, |bytes| {
        let copy_bytes = |(staging, mapping): (Allocation, *mut u8)| {
            fill(&staging)?;
            // SAFETY: the mapping has as many bytes, and the device has finished writing them.
            unsafe { mapping.copy_to_nonoverlapping(bytes.as_mut_ptr(), size) };
            Ok(())
        };
        Allocation::create_mapped(context, size, Usage::empty(), &[])
            .and_then(copy_bytes)
            .map_vulkan_error("read device memory")
    })
}

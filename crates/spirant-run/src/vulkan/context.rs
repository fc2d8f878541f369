//! A logical device with one queue. Each submission waits for its completion.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use ash::vk;

use super::{Device, VulkanResultExt};
use crate::error::Result;
use crate::memory::check_allocation_size;

/// An open device. Programs and buffers borrow it, so it is closed last.
pub struct Context {
    pub(super) raw: ash::Device,
    device: Device,
    /// Vulkan requires external synchronization of these objects.
    submitter: Mutex<Submitter>,
}

#[derive(Default)]
struct Submitter {
    queue: vk::Queue,
    command_pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    timestamps: vk::QueryPool,
}

impl Context {
    /// Opens a device, with every feature that a module may need.
    pub fn new(device: &Device) -> Result<Self> {
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(device.queue_family).queue_priorities(&[1.0])];
        let extensions: Vec<_> = device.enabled_extensions.iter().map(|name| name.as_ptr()).collect();
        let raw = { device.features }.with_chain(&device.enabled_extensions, |features| {
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
            // SAFETY: the device reported these features and extensions.
            unsafe { device.instance.raw.create_device(device.raw, &info.push_next(features), None) }
        });
        let mut context =
            Self { raw: raw.map_vulkan_error("open the device")?, device: device.clone(), submitter: Mutex::default() };
        context.create_submitter().map_vulkan_error("create a command buffer")?;
        Ok(context)
    }

    fn create_submitter(&mut self) -> ash::prelude::VkResult<()> {
        let submitter = self.submitter.get_mut().unwrap_or_else(PoisonError::into_inner);
        let pool_info = vk::CommandPoolCreateInfo::default().queue_family_index(self.device.queue_family);
        let query_info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
        // SAFETY: the structures are valid, and `drop` destroys whichever objects were created.
        unsafe {
            submitter.queue = self.raw.get_device_queue(self.device.queue_family, 0);
            submitter.timestamps = self.raw.create_query_pool(&query_info, None)?;
            submitter.command_pool = self.raw.create_command_pool(&pool_info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(submitter.command_pool);
            submitter.commands = self.raw.allocate_command_buffers(&info.command_buffer_count(1))?[0];
        }
        Ok(())
    }

    /// The device that this context is on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Fails unless the device can make one allocation of `size` bytes.
    pub fn check_allocation(&self, size: usize) -> Result<()> {
        check_allocation_size(size, self.device.max_allocation)
    }

    /// Allocates memory that has `properties`. The caller frees it.
    pub(super) fn allocate_memory(
        &self,
        requirements: vk::MemoryRequirements,
        properties: vk::MemoryPropertyFlags,
    ) -> ash::prelude::VkResult<vk::DeviceMemory> {
        let is_suitable = |&(index, ty): &(u32, &vk::MemoryType)| {
            requirements.memory_type_bits >> index & 1 == 1 && ty.property_flags.contains(properties)
        };
        let mut types = (0..).zip(self.device.memory.memory_types_as_slice());
        let (type_index, _) = types.find(is_suitable).ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)?;
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default().allocation_size(requirements.size).memory_type_index(type_index);
        // SAFETY: the structures are valid.
        unsafe { self.raw.allocate_memory(&info.push_next(&mut flags), None) }
    }

    /// Executes the commands that `record` appends, makes their writes visible to the host and to later commands, and
    /// returns their time on the device.
    pub(super) fn execute_commands(&self, record: impl FnOnce(vk::CommandBuffer)) -> ash::prelude::VkResult<Duration> {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
        let submitter = self.submitter.lock().unwrap_or_else(PoisonError::into_inner);
        let (api, Submitter { queue, command_pool, commands, timestamps }) = (&self.raw, &*submitter);
        let timestamp_bits = self.device.timestamp_bits;
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ);
        // SAFETY: the lock gives exclusive access, and the previous submission has completed.
        unsafe {
            let write_timestamp = |index| {
                if timestamp_bits != 0 {
                    api.cmd_write_timestamp(*commands, Stage::BOTTOM_OF_PIPE, *timestamps, index);
                }
            };
            api.reset_command_pool(*command_pool, vk::CommandPoolResetFlags::empty())?;
            api.begin_command_buffer(*commands, &vk::CommandBufferBeginInfo::default())?;
            api.cmd_reset_query_pool(*commands, *timestamps, 0, 2);
            write_timestamp(0);
            record(*commands);
            write_timestamp(1);
            let (source, target) = (Stage::ALL_COMMANDS, Stage::ALL_COMMANDS | Stage::HOST);
            api.cmd_pipeline_barrier(*commands, source, target, vk::DependencyFlags::empty(), &[barrier], &[], &[]);
            api.end_command_buffer(*commands)?;
            let start = Instant::now();
            api.queue_submit(*queue, &[vk::SubmitInfo::default().command_buffers(&[*commands])], vk::Fence::null())?;
            api.queue_wait_idle(*queue)?;
            if timestamp_bits == 0 {
                return Ok(start.elapsed());
            }
            let mut ticks = [0u64; 2];
            api.get_query_pool_results(
                *timestamps,
                0,
                &mut ticks,
                vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT,
            )?;
            let tick_count = ticks[1].wrapping_sub(ticks[0]) & u64::MAX >> (64 - timestamp_bits);
            Ok(Duration::from_nanos((tick_count as f64 * f64::from(self.device.limits.timestamp_period)) as u64))
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        let submitter = self.submitter.get_mut().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: no submission is pending, and the borrowing objects are gone. A null handle is ignored.
        unsafe {
            self.raw.destroy_command_pool(submitter.command_pool, None);
            self.raw.destroy_query_pool(submitter.timestamps, None);
            self.raw.destroy_device(None);
        }
    }
}

impl std::fmt::Debug for Context {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("device", &self.device.name).finish_non_exhaustive()
    }
}

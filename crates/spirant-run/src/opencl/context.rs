//! A device's context with its one queue. Commands run in the order in which they were queued.

use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue};

use super::{Device, DriverResultExt};
use crate::error::Result;
use crate::memory::check_allocation_size;

/// An open device. Programs and memory borrow it, so it is closed last.
#[derive(Debug)]
pub struct Context {
    pub(super) queue: CommandQueue,
    pub(super) raw: opencl3::context::Context,
    device: Device,
}

impl Context {
    /// Opens a device.
    pub fn new(device: &Device) -> Result<Self> {
        let raw = opencl3::context::Context::from_device(&device.raw).map_driver_error("create a context")?;
        let queue = if device.api_version >= (2, 0) {
            CommandQueue::create_default_with_properties(&raw, CL_QUEUE_PROFILING_ENABLE, 0)
        } else {
            CommandQueue::create_default(&raw, CL_QUEUE_PROFILING_ENABLE)
        };
        Ok(Self { queue: queue.map_driver_error("create a queue")?, raw, device: device.clone() })
    }

    /// The device that this context is on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Waits for everything that has been queued.
    pub fn finish(&self) -> Result<()> {
        self.queue.finish().map_driver_error("wait for the queue")
    }

    /// Fails unless the device can make one allocation of `size` bytes.
    pub fn check_allocation(&self, size: usize) -> Result<()> {
        check_allocation_size(size, self.device.max_allocation)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // A driver's threads may crash if the process exits under a running kernel.
        let _ = self.finish();
    }
}

//! Shared virtual memory. An allocation is freed only when no buffer and no queued kernel can still reach it.

use std::ffi::c_void;
use std::ptr;

use bytemuck::Pod;
use opencl3::command_queue::enqueue_svm_mem_cpy;
use opencl3::error_codes::CL_MEM_OBJECT_ALLOCATION_FAILURE;
use opencl3::event::Event;
use opencl3::memory as cl;
use opencl3::types::CL_BLOCKING;

use super::buffer::{Buffer, Destruction};
use super::{Context, DriverResultExt, SvmSupport};
use crate::error::{Result, ensure};
use crate::memory::read_into_vec;

/// Memory that has the same address on the host and on the device.
///
/// Dropping it waits for all queued work, and for the driver to destroy the buffer that wrapped it.
#[derive(Debug)]
pub struct Svm<'a> {
    pub(super) context: &'a Context,
    pub(super) pointer: *mut c_void,
    size: usize,
    /// Whether the last wrapping buffer has yet to be dropped. Seen as true only if it was leaked.
    is_wrapped: bool,
    destruction: Option<Destruction>,
}

// SAFETY: the memory is reached only through the context's queue, which is thread-safe and in order.
unsafe impl Send for Svm<'_> {}
// SAFETY: as above; `destruction` is used only through `&mut self`.
unsafe impl Sync for Svm<'_> {}

impl Context {
    /// A coarse-grained SVM allocation that holds a copy of `contents`.
    pub fn svm<T: Pod>(&self, contents: &[T]) -> Result<Svm<'_>> {
        if self.device().svm == SvmSupport::None {
            return Err(crate::Error::unsupported(&self.device().name, "shared virtual memory"));
        }
        let size = size_of_val(contents);
        self.check_allocation(size)?;
        // SAFETY: the context is live. Alignment 0 selects that of the largest OpenCL type.
        let pointer = unsafe { cl::svm_alloc(self.raw.get(), cl::CL_MEM_READ_WRITE, size, 0) }
            .or(Err(CL_MEM_OBJECT_ALLOCATION_FAILURE))
            .map_driver_error("allocate shared virtual memory")?;
        let svm = Svm { context: self, pointer, size, is_wrapped: false, destruction: None };
        svm.write(contents)?;
        Ok(svm)
    }
}

impl Svm<'_> {
    /// The contents, once the work queued so far is done.
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        // SAFETY: both sides have `self.size` bytes.
        read_into_vec(self.size, |bytes| unsafe { self.copy_bytes(bytes.as_mut_ptr().cast(), self.pointer) })
    }

    /// Replaces all of the contents, once the work queued so far is done.
    pub fn write<T: Pod>(&self, contents: &[T]) -> Result<()> {
        let size = size_of_val(contents);
        ensure!(size == self.size, "contents: expected {} bytes, found {size}", self.size);
        // SAFETY: both sides have `self.size` bytes.
        unsafe { self.copy_bytes(self.pointer, contents.as_ptr().cast()) }
    }

    /// A buffer stored in this allocation.
    ///
    /// OpenCL does not keep an allocation alive for such a buffer, so the borrow does. This compiles:
    ///
    /// ```no_run
    /// # fn example(context: &spirant_run::Context) -> spirant_run::Result<()> {
    /// let mut svm = context.svm(&[0u32; 4])?;
    /// let buffer = svm.wrap()?;
    /// drop(buffer);
    /// drop(svm);
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// Freeing the allocation first does not, even if the buffer is never used again:
    ///
    /// ```compile_fail,E0505
    /// # fn example(context: &spirant_run::Context) -> spirant_run::Result<()> {
    /// let mut svm = context.svm(&[0u32; 4])?;
    /// let buffer = svm.wrap()?;
    /// drop(svm);
    /// # Ok(())
    /// # }
    /// ```
    pub fn wrap(&mut self) -> Result<Buffer<'_>> {
        ensure!(!self.is_wrapped, "the buffer that last wrapped this allocation was leaked");
        self.wait_for_destruction();
        // SAFETY: `drop` frees the allocation only after the driver has destroyed this buffer.
        let mut buffer =
            unsafe { Buffer::create_with_flags(self.context, cl::CL_MEM_USE_HOST_PTR, self.pointer, self.size) }?;
        self.destruction = Some(Destruction::register_callback(&buffer)?);
        self.is_wrapped = true;
        buffer.is_alive = Some(&mut self.is_wrapped);
        Ok(buffer)
    }

    fn wait_for_destruction(&mut self) {
        if let Some(destruction) = self.destruction.take() {
            destruction.wait_for_callback();
        }
    }

    /// # Safety
    /// Both pointers are valid for `self.size` bytes.
    unsafe fn copy_bytes(&self, destination: *mut c_void, source: *const c_void) -> Result<()> {
        // SAFETY: guaranteed by the caller; the copy blocks.
        let copy = unsafe {
            enqueue_svm_mem_cpy(self.context.queue.get(), CL_BLOCKING, destination, source, self.size, 0, ptr::null())
        };
        copy.map(|event| drop(Event::new(event))).map_driver_error("copy shared virtual memory")
    }
}

impl Drop for Svm<'_> {
    fn drop(&mut self) {
        // `clSVMFree` waits for nothing. Where the driver may still use the memory, it is leaked.
        if self.is_wrapped || self.context.finish().is_err() {
            return;
        }
        self.wait_for_destruction();
        // SAFETY: no command and no buffer refers to the allocation any more.
        let _ = unsafe { cl::svm_free(self.context.raw.get(), self.pointer) };
    }
}

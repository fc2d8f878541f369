//! Buffers. Memory that the driver was given is released in nested order: unmap, destroy the buffer, then free.

use std::ffi::c_void;
use std::ops::{Deref, DerefMut};
use std::ptr;
use std::sync::mpsc::{Receiver, Sender, channel};

use bytemuck::Pod;
use opencl3::memory::{self as cl, ClMem};
use opencl3::types::{CL_BLOCKING, cl_mem, cl_mem_flags};

use super::{Context, DriverResultExt};
use crate::error::{Error, Result};
use crate::memory::read_into_vec;

/// Device memory for a kernel's `global` or `constant` parameter.
///
/// It may be dropped while a kernel that uses it is still queued.
#[derive(Debug)]
pub struct Buffer<'a> {
    pub(super) context: &'a Context,
    // `raw` is declared, and so released, before `host`, which waits for that release to take effect.
    pub(super) raw: cl::Buffer<u8>,
    host: Option<HostMemory>,
    /// Cleared by `drop`; tells the wrapped SVM allocation that the buffer was not leaked.
    pub(super) is_alive: Option<&'a mut bool>,
    size: usize,
    mapped: Option<*mut u8>,
}

// SAFETY: OpenCL's memory objects belong to no thread, and the raw pointers are used only through `&mut self`.
unsafe impl Send for Buffer<'_> {}
// SAFETY: as above.
unsafe impl Sync for Buffer<'_> {}

impl Context {
    /// A buffer that holds a copy of `contents`.
    pub fn buffer<T: Pod>(&self, contents: &[T]) -> Result<Buffer<'_>> {
        // SAFETY: the driver only reads the contents, and only during this call.
        unsafe {
            Buffer::create_with_flags(
                self,
                cl::CL_MEM_COPY_HOST_PTR,
                contents.as_ptr().cast_mut().cast(),
                size_of_val(contents),
            )
        }
    }

    /// A buffer stored in host memory, which a device that shares that memory uses and maps without copies.
    ///
    /// The memory is a copy of `contents` on the heap. Dropping the buffer waits for the work that uses it.
    pub fn host_buffer<T: Pod>(&self, contents: &[T]) -> Result<Buffer<'_>> {
        let mut host = HostMemory::new(bytemuck::cast_slice(contents))?;
        // SAFETY: the pages never move, and are freed only once the driver has destroyed the buffer.
        let mut buffer = unsafe {
            Buffer::create_with_flags(
                self,
                cl::CL_MEM_USE_HOST_PTR,
                host.pages.as_mut_ptr().cast(),
                size_of_val(contents),
            )
        }?;
        host.destruction = Some(Destruction::register_callback(&buffer)?);
        buffer.host = Some(host);
        Ok(buffer)
    }
}

impl<'a> Buffer<'a> {
    /// # Safety
    /// `memory` has `size` bytes, and stays valid for as long as `flags` let the driver use it.
    pub(super) unsafe fn create_with_flags(
        context: &'a Context,
        flags: cl_mem_flags,
        memory: *mut c_void,
        size: usize,
    ) -> Result<Self> {
        context.check_allocation(size)?;
        // SAFETY: guaranteed by the caller.
        let raw = unsafe { cl::Buffer::create(&context.raw, cl::CL_MEM_READ_WRITE | flags, size, memory) };
        Ok(Self {
            context,
            raw: raw.map_driver_error("create a buffer")?,
            host: None,
            is_alive: None,
            size,
            mapped: None,
        })
    }

    /// The size in bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The contents, once the work queued so far is done.
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        read_into_vec(self.size, |bytes| {
            // SAFETY: the read blocks, so the driver is done with `bytes` when it returns.
            let read = unsafe { self.context.queue.enqueue_read_buffer(&self.raw, CL_BLOCKING, 0, bytes, &[]) };
            read.map(drop).map_driver_error("read a buffer")
        })
    }

    /// Maps the contents into host memory, once the work queued so far is done.
    pub fn map(&mut self) -> Result<Mapping<'_, 'a>> {
        self.unmap_memory()?;
        let (mut address, access) = (ptr::null_mut(), cl::CL_MAP_READ | cl::CL_MAP_WRITE);
        // SAFETY: the range is the whole buffer.
        unsafe {
            self.context.queue.enqueue_map_buffer(&self.raw, CL_BLOCKING, access, 0, self.size, &mut address, &[])
        }
        .map_driver_error("map a buffer")?;
        self.mapped = Some(address.cast());
        Ok(Mapping { bytes: ptr::slice_from_raw_parts_mut(address.cast(), self.size), buffer: self })
    }

    fn unmap_memory(&mut self) -> Result<()> {
        let Some(address) = self.mapped.take() else { return Ok(()) };
        // SAFETY: `address` came from mapping this buffer, and `&mut self` shows that nothing borrows it.
        let unmap = unsafe { self.context.queue.enqueue_unmap_mem_object(self.raw.get(), address.cast(), &[]) };
        unmap.and_then(|event| event.wait()).map_driver_error("unmap a buffer")
    }
}

impl Drop for Buffer<'_> {
    fn drop(&mut self) {
        // Still mapped only if the mapping was leaked.
        let _ = self.unmap_memory();
        if let Some(is_alive) = self.is_alive.take() {
            *is_alive = false;
        }
    }
}

/// The bytes of a mapped buffer. Dropping it unmaps them.
#[derive(Debug)]
pub struct Mapping<'m, 'a> {
    buffer: &'m mut Buffer<'a>,
    bytes: *mut [u8],
}

impl Deref for Mapping<'_, '_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the bytes stay mapped until `drop`, and no kernel can be given the borrowed buffer.
        unsafe { &*self.bytes }
    }
}

impl DerefMut for Mapping<'_, '_> {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `deref`.
        unsafe { &mut *self.bytes }
    }
}

impl Drop for Mapping<'_, '_> {
    fn drop(&mut self) {
        let _ = self.buffer.unmap_memory();
    }
}

/// Signals when the driver has destroyed a buffer, which is after its release and after all work that uses it.
#[derive(Debug)]
pub(super) struct Destruction(Receiver<()>);

impl Destruction {
    pub(super) fn register_callback(buffer: &Buffer<'_>) -> Result<Self> {
        extern "C" fn signal_destruction(_: cl_mem, sender: *mut c_void) {
            // SAFETY: this is the box made below, and the driver calls back once.
            drop(unsafe { Box::from_raw(sender.cast::<Sender<()>>()) });
        }
        let (sender, receiver) = channel::<()>();
        let sender = Box::into_raw(Box::new(sender)).cast();
        // SAFETY: the buffer is live, and the callback takes over the box.
        unsafe { cl::set_mem_object_destructor_callback(buffer.raw.get(), signal_destruction, sender) }
            .inspect_err(|_| signal_destruction(ptr::null_mut(), sender))
            .map_driver_error("set a buffer's destructor callback")?;
        Ok(Self(receiver))
    }

    pub(super) fn wait_for_callback(self) {
        // Nothing is ever sent: this returns when the callback drops the sender.
        let _ = self.0.recv();
    }
}

/// Drivers use host memory in place only if it is page-aligned.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(4096))]
struct Page([u8; 4096]);

#[derive(Debug)]
struct HostMemory {
    pages: Vec<Page>,
    destruction: Option<Destruction>,
}

impl HostMemory {
    fn new(contents: &[u8]) -> Result<Self> {
        let mut pages = Vec::new();
        let page_count = contents.len().div_ceil(size_of::<Page>());
        pages.try_reserve_exact(page_count).or(Err(Error::OutOfMemory { size: contents.len() }))?;
        let copy_page = |bytes: &[u8]| {
            let mut page = Page([0; size_of::<Page>()]);
            page.0[..bytes.len()].copy_from_slice(bytes);
            page
        };
        pages.extend(contents.chunks(size_of::<Page>()).map(copy_page));
        Ok(Self { pages, destruction: None })
    }
}

impl Drop for HostMemory {
    fn drop(&mut self) {
        if let Some(destruction) = self.destruction.take() {
            destruction.wait_for_callback();
        }
    }
}

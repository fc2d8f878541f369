//! Launching. Nothing is queued unless the arguments match the signature and the work sizes are valid for the kernel.
//!
//! Setting arguments is the one OpenCL call that is not thread-safe, so each launch has its own kernel object.

use std::ffi::c_void;
use std::ptr;
use std::time::Duration;

use opencl3::event::Event;
use opencl3::kernel as cl;
use opencl3::memory::ClMem;

use super::{Arg, Context, DriverResultExt, Program};
use crate::error::{Error, Result, ensure};
use crate::memory::check_local_memory_size;
use crate::module::attributes::Attributes;
use crate::range::count_work_items;
use crate::signature::check_argument_types;
use crate::{Param, Range};

/// A kernel of a program. Several threads may launch it at once.
#[derive(Clone, Copy, Debug)]
pub struct Kernel<'p, 'a> {
    pub(super) program: &'p Program<'a>,
    pub(super) name: &'p str,
    pub(super) parameters: &'p [Param],
}

impl<'p> Kernel<'p, '_> {
    /// The signature.
    pub fn parameters(&self) -> &'p [Param] {
        self.parameters
    }

    /// Launches the kernel, waits for it, and returns its time on the device.
    pub fn run(&self, range: &Range, args: &[Arg<'_>]) -> Result<Duration> {
        self.launch(range, args)?.wait()
    }

    /// Queues the kernel, and returns at once.
    pub fn launch<'l>(&self, range: &Range, args: &[Arg<'l>]) -> Result<Launch<'l>>
    where
        'p: 'l,
    {
        self.launch_at_offset(range, [0; 3], args)
    }

    /// Like [`Self::launch`], with the global id of the first work-item.
    pub fn launch_at_offset<'l>(&self, range: &Range, offset: [usize; 3], args: &[Arg<'l>]) -> Result<Launch<'l>>
    where
        'p: 'l,
    {
        self.check_arguments(args)?;
        let addresses = self.program.all_managed().map(|variable| variable.with_allocation(|svm| Ok(svm.pointer)));
        self.program.enqueue_kernel(self.name, (range, offset), args, &addresses.collect::<Result<Vec<_>>>()?)
    }

    fn check_arguments(&self, args: &[Arg<'_>]) -> Result<()> {
        let Self { program, name, parameters } = *self;
        check_argument_types(name, parameters, args.iter().map(Arg::to_param))?;
        for (index, arg) in args.iter().enumerate() {
            let is_same_context = arg.context().is_none_or(|context| ptr::eq(context, program.context));
            ensure!(is_same_context, "argument {index} of kernel `{name}` belongs to another context");
            if let Arg::Image(image) = arg {
                image.layout.kind.check_parameter(program.requirements[name].image_kinds[index], index, name)?;
            }
        }
        Ok(())
    }
}

impl Program<'_> {
    /// Queues a kernel whose arguments are already checked. It may follow pointers into the allocations in `indirect`.
    pub(super) fn enqueue_kernel<'l>(
        &'l self,
        name: &str,
        (range, offset): (&Range, [usize; 3]),
        args: &[Arg<'l>],
        indirect: &[*mut c_void],
    ) -> Result<Launch<'l>> {
        let context = self.context;
        let kernel = self.raw.create_kernel(name).map_driver_error("create a kernel")?;
        let attributes = self.requirements.get(name).map(|it| it.attributes).unwrap_or_default();
        let local = resolve_local_size(range, &kernel, context, attributes)?;
        check_local_memory(&kernel, context, args)?;
        if let Some(size) = attributes.sub_group_size {
            check_sub_group_size(&kernel, context, &local, size as usize)?;
        }
        for (index, arg) in (0..).zip(args) {
            set_arg(&kernel, index, arg).map_driver_error("set a kernel's argument")?;
        }
        if !indirect.is_empty() {
            let (size, pointers) = (size_of_val(indirect), indirect.as_ptr().cast());
            // SAFETY: the driver copies the list. The allocations wait for the queue before they are freed.
            unsafe { cl::set_kernel_exec_info(kernel.get(), cl::CL_KERNEL_EXEC_INFO_SVM_PTRS, size, pointers) }
                .map_driver_error("pass the managed variables")?;
        }
        let (dimensions, global) = (range.global.len() as u32, range.global.as_ptr());
        let local = if local.is_empty() { ptr::null() } else { local.as_ptr() };
        // SAFETY: the offset and both sizes have at least `dimensions` entries, and the driver retains what the kernel uses.
        let event = unsafe {
            context.queue.enqueue_nd_range_kernel(kernel.get(), dimensions, offset.as_ptr(), global, local, &[])
        };
        Ok(Launch { context, event: event.map_driver_error("launch the kernel")? })
    }
}

/// Returns the work-group size to give the driver.
fn resolve_local_size(
    range: &Range,
    kernel: &cl::Kernel,
    context: &Context,
    attributes: Attributes,
) -> Result<Vec<usize>> {
    let device = context.device().raw.id();
    let limit = kernel.get_work_group_size(device).map_driver_error("query a kernel")?;
    let required = kernel.get_compile_work_group_size(device).map_driver_error("query a kernel")?;
    let limit = attributes.limit_group_size(limit);
    let local =
        range.choose_local_size(limit, required.try_into().ok().filter(|size: &[usize; 3]| !size.contains(&0)))?;
    // The driver does not know every attribute.
    if local.is_empty() && attributes != Attributes::default() {
        return Ok(attributes.choose_group_size(&range.global, limit));
    }
    attributes.check_rows(&local).map(|()| local)
}

/// A driver may ignore the `SubgroupSize` execution mode, or accept a size that it does not have.
fn check_sub_group_size(kernel: &cl::Kernel, context: &Context, local: &[usize], required: usize) -> Result<()> {
    use cl3::kernel::{CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE as QUERY, get_kernel_sub_group_info};
    let device = context.device();
    let query_size =
        || get_kernel_sub_group_info(kernel.get(), device.raw.id(), QUERY, size_of_val(local), local.as_ptr().cast());
    let actual = (device.api_version >= (2, 1)).then(query_size).and_then(|result| result.ok()).map(usize::from);
    // One subgroup that holds a whole small work-group is partial.
    let min = count_work_items(local).map_or(required, |count| count.min(required));
    match actual {
        Some(actual) if (min..=required).contains(&actual) => Ok(()),
        // Such a device has no query, and reports an unsupported size when it builds the kernel.
        None if device.has("cl_intel_required_subgroup_size") => Ok(()),
        _ => Err(Error::unsupported(&device.name, format!("a subgroup size of {required}"))),
    }
}

/// Some drivers abort instead of rejecting a kernel that needs too much local memory.
fn check_local_memory(kernel: &cl::Kernel, context: &Context, args: &[Arg<'_>]) -> Result<()> {
    let device = context.device();
    let mut required_bytes = kernel.get_local_mem_size(device.raw.id()).map_driver_error("query a kernel")?;
    for arg in args {
        if let Arg::Local(size) = *arg {
            ensure!(size > 0, "local memory argument: expected at least 1 byte, found 0");
            required_bytes = required_bytes.saturating_add(size as u64);
        }
    }
    check_local_memory_size(required_bytes, device.local_memory)
}

fn set_arg(kernel: &cl::Kernel, index: u32, arg: &Arg<'_>) -> opencl3::Result<()> {
    // SAFETY: the argument is of the kind that the parameter takes, and the driver copies it.
    unsafe {
        let set_bytes = |bytes: &[u8]| Ok(cl::set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast())?);
        match arg {
            Arg::Number(_, bytes) => set_bytes(bytes),
            Arg::Bytes(bytes) => set_bytes(bytes),
            Arg::Buffer(buffer) => kernel.set_arg(index, &buffer.raw.get()),
            Arg::Svm(svm) => kernel.set_arg_svm_pointer(index, svm.pointer),
            Arg::Local(size) => kernel.set_arg_local_buffer(index, *size),
            Arg::Image(image) => kernel.set_arg(index, &image.raw.get()),
            Arg::Sampler(sampler) => kernel.set_arg(index, &sampler.raw.get()),
        }
    }
}

/// A queued kernel. Dropping it does not cancel the kernel.
///
/// It borrows the arguments because a driver may keep them for as long as the launch's event exists.
#[derive(Debug)]
pub struct Launch<'l> {
    context: &'l Context,
    event: Event,
}

impl Launch<'_> {
    /// Waits for the kernel, and returns its time on the device.
    pub fn wait(self) -> Result<Duration> {
        self.event.wait().map_driver_error("run the kernel")?;
        // A driver may leave the text of `printf` in the C library's buffer until the process exits.
        // SAFETY: a null stream stands for all streams.
        unsafe { libc::fflush(ptr::null_mut()) };
        let start = self.event.profiling_command_start().map_driver_error("time the kernel")?;
        let end = self.event.profiling_command_end().map_driver_error("time the kernel")?;
        Ok(Duration::from_nanos(end.saturating_sub(start)))
    }
}

impl Drop for Launch<'_> {
    fn drop(&mut self) {
        // An unflushed command would retain its buffers indefinitely.
        let _ = self.context.queue.flush();
    }
}

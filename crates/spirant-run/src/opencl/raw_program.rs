//! An owned `cl_program`. `opencl3`'s wrapper cannot hold one that an extension function created.

use std::ffi::{CString, c_void};
use std::{mem, ptr};

use cl3::error_codes::{CL_INVALID_OPERATION, CL_INVALID_VALUE, CL_SUCCESS};
use cl3::program as cl;
use cl3::types::{cl_context, cl_int, cl_program};
use opencl3::kernel::Kernel;

use super::{Context, Device, DriverResultExt};
use crate::error::{Error, Result};

type CreateProgramWithIl = unsafe extern "system" fn(cl_context, *const c_void, usize, *mut cl_int) -> cl_program;

#[derive(Debug)]
pub(super) struct RawProgram(cl_program);

// SAFETY: OpenCL's calls on program objects are thread-safe.
unsafe impl Send for RawProgram {}
// SAFETY: as above.
unsafe impl Sync for RawProgram {}

impl RawProgram {
    pub(super) fn from_source(context: &Context, source: &str) -> opencl3::Result<Self> {
        Ok(Self(cl::create_program_with_source(context.raw.get(), &[source])?))
    }

    pub(super) fn from_spirv(context: &Context, words: &[u32]) -> opencl3::Result<Self> {
        let bytes = bytemuck::cast_slice(words);
        if context.device().api_version >= (2, 1) {
            return Ok(Self(cl::create_program_with_il(context.raw.get(), bytes)?));
        }
        // An older device accepts SPIR-V through `cl_khr_il_program`, whose function the loader need not export.
        let platform = context.device().raw.platform()?;
        let library = cl3::load_library().as_ref().or(Err(CL_INVALID_OPERATION))?;
        let address = library.clGetExtensionFunctionAddressForPlatform(platform, c"clCreateProgramWithILKHR".as_ptr());
        let address = address.filter(|address| !address.is_null()).ok_or(CL_INVALID_OPERATION)?;
        let mut status = CL_SUCCESS;
        // SAFETY: the extension specifies this signature, and the driver reads `bytes` only during the call.
        let program = unsafe {
            let create_program = mem::transmute::<*mut c_void, CreateProgramWithIl>(address);
            create_program(context.raw.get(), bytes.as_ptr().cast(), bytes.len(), &mut status)
        };
        if status == CL_SUCCESS { Ok(Self(program)) } else { Err(status.into()) }
    }

    pub(super) fn build_for_device(&self, device: &Device, options: &str) -> Result<()> {
        let options = CString::new(options).or(Err(Error::Mismatch("the build options contain a NUL byte".into())))?;
        let Err(status) = cl::build_program(self.0, &[device.raw.id()], &options, None, ptr::null_mut()) else {
            return Ok(());
        };
        let log = cl::get_program_build_info(self.0, device.raw.id(), cl::CL_PROGRAM_BUILD_LOG);
        Err(Error::Build { status, log: String::from(log.map_driver_error("read the build log")?).trim().to_owned() })
    }

    /// Returns the kernel names of a built program, separated by semicolons.
    pub(super) fn query_kernel_names(&self) -> opencl3::Result<String> {
        Ok(cl::get_program_info(self.0, cl::CL_PROGRAM_KERNEL_NAMES)?.into())
    }

    pub(super) fn create_kernel(&self, name: &str) -> opencl3::Result<Kernel> {
        let name = CString::new(name).or(Err(CL_INVALID_VALUE))?;
        Ok(Kernel::new(cl3::kernel::create_kernel(self.0, &name)?))
    }
}

impl Drop for RawProgram {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference, and each kernel retains its own.
        let _ = unsafe { cl::release_program(self.0) };
    }
}

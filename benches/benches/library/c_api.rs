//! The shared library, called as a C program calls it. The types follow `spirant.h`.

#![allow(unsafe_code, reason = "this calls the C API")]

use anyhow::Result;
use libloading::{Library, library_filename};
use std::ffi::{c_char, c_int, c_void};
use std::ptr::null;

#[repr(C)]
struct Input {
    data: *const u8,
    size: usize,
    path: *const c_char,
    name: *const c_char,
}

/// A `SpirantResult` starts with its status.
type ResultPointer = *const c_int;
type Handle = *const c_void;

/// A `SpirantTranslator`, with the functions that use it.
pub struct Translator {
    handle: Handle,
    link: unsafe extern "C" fn(Handle, *const Input, usize, Handle, usize, Handle) -> ResultPointer,
    result_free: unsafe extern "C" fn(ResultPointer),
    translator_free: unsafe extern "C" fn(Handle),
    _library: Library,
}

impl Translator {
    /// Builds the library in this program's profile, and opens it.
    pub fn load() -> Result<Self> {
        let path = spirv_tests::tools::build_package("spirant-capi", &["--lib"])?.join(library_filename("spirant"));
        // SAFETY: the library has no initializers, and each symbol gets the type that the header gives it.
        unsafe {
            let library = Library::new(path)?;
            Ok(Self {
                handle: library.get::<unsafe extern "C" fn() -> Handle>(b"spirant_translator_new")?(),
                link: *library.get(b"spirant_link")?,
                result_free: *library.get(b"spirant_result_free")?,
                translator_free: *library.get(b"spirant_translator_free")?,
                _library: library,
            })
        }
    }

    /// Translates a module with the default options, and frees the result.
    pub fn translate(&self, ir: &[u8]) {
        let input = Input { data: ir.as_ptr(), size: ir.len(), path: null(), name: null() };
        // SAFETY: the input outlives the call, and the result, which is never null, is freed once.
        unsafe {
            let result = (self.link)(self.handle, &input, 1, null(), 0, null());
            assert_eq!(*result, 0, "the translation failed");
            (self.result_free)(result);
        }
    }
}

impl Drop for Translator {
    fn drop(&mut self) {
        // SAFETY: the handle is not used again, and the library is closed only after this.
        unsafe { (self.translator_free)(self.handle) }
    }
}

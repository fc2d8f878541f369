//! Converts pointers from C to references, after checking them for null, alignment and size.
//!
//! Each is unsafe for one reason: a pointer that passes the checks must point to what its type says, for `'a`.

use crate::result::Failure;
use spirant::Input;
use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};

/// One module of bitcode or text: set either `data` and `size`, or `path`.
#[repr(C)]
pub struct SpirantInput {
    /// The module in memory, at any alignment.
    pub data: *const c_void,
    /// Its size in bytes.
    pub size: usize,
    /// A file that holds the module. A large one is never in memory as a whole.
    pub path: *const c_char,
    /// The module's name in messages, or NULL.
    pub name: *const c_char,
}

impl SpirantInput {
    /// `open` opens a file, and `borrow_or_copy` borrows or copies a module that is in memory.
    pub(crate) unsafe fn to_input<'a, 'i>(
        &'a self,
        open: impl FnOnce(&'a str) -> spirant::Result<Input<'i>>,
        borrow_or_copy: impl FnOnce(&'a [u8]) -> Cow<'i, [u8]>,
    ) -> Result<Input<'i>, Failure> {
        let (path, name) = unsafe { (check_string(self.path, "path")?, check_string(self.name, "name")?) };
        let input = match (path, self.data.is_null()) {
            (Some(path), true) => open(path)?,
            (None, false) => {
                Input::from_bytes(borrow_or_copy(unsafe { check_array(self.data.cast(), self.size, "data") }?))
            }
            (Some(_), false) => return Err(Failure::misuse("an input", "has both data and a path")),
            (None, true) => return Err(Failure::misuse("an input", "has neither data nor a path")),
        };
        Ok(match name {
            Some(name) => input.named(name),
            None => input,
        })
    }
}

pub(crate) unsafe fn check_optional_pointer<'a, T>(
    pointer: *const T,
    parameter_name: &str,
) -> Result<Option<&'a T>, Failure> {
    if pointer.is_aligned() {
        Ok(unsafe { pointer.as_ref() })
    } else {
        Err(Failure::misuse(parameter_name, "is misaligned"))
    }
}

pub(crate) unsafe fn check_pointer<'a, T>(pointer: *const T, parameter_name: &str) -> Result<&'a T, Failure> {
    unsafe { check_optional_pointer(pointer, parameter_name) }?
        .ok_or_else(|| Failure::misuse(parameter_name, "is NULL"))
}

/// An array, whose address does not matter if it is empty.
pub(crate) unsafe fn check_array<'a, T>(
    first: *const T,
    count: usize,
    parameter_name: &str,
) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::misuse(parameter_name, "has a size in bytes above PTRDIFF_MAX"));
    }
    unsafe { check_pointer(first, parameter_name).map(|_| std::slice::from_raw_parts(first, count)) }
}

pub(crate) unsafe fn check_string<'a>(string: *const c_char, parameter_name: &str) -> Result<Option<&'a str>, Failure> {
    let string = (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }.to_str());
    string.transpose().map_err(|_| Failure::misuse(parameter_name, "is not UTF-8"))
}

pub(crate) unsafe fn copy_strings(
    first: *const *const c_char,
    count: usize,
    parameter_name: &str,
) -> Result<Vec<String>, Failure> {
    let copy_string = |&string| {
        unsafe { check_string(string, parameter_name) }?
            .map(String::from)
            .ok_or_else(|| Failure::misuse(parameter_name, "contains NULL"))
    };
    unsafe { check_array(first, count, parameter_name) }?.iter().map(copy_string).collect()
}

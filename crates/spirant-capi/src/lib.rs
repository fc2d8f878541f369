//! The C API of spirant. `include/spirant.h` is generated from this crate, comments included.
//!
//! No panic leaves a function, and null, misaligned or out-of-range arguments give an error.

#![allow(unsafe_code, reason = "this crate is the boundary to C")]

mod arguments;
mod options;
mod result;
mod word_buffer;

pub use arguments::SpirantInput;
pub use options::{SpirantDebugInfo, SpirantFpContract, SpirantOptions, SpirantTargetEnv};
pub use result::{
    SpirantArgument, SpirantArgumentKind, SpirantKernel, SpirantResult, SpirantSpecializationConstant, SpirantStatus,
};

use arguments::{check_array, check_optional_pointer, check_pointer};
use result::{Failure, catch_panic};
use spirant::{Input, Library, Translator};
use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::Mutex;
use word_buffer::WordBuffer;

/// Reuses its allocations across translations. Calls on one translator are serialized, so use one per thread.
pub struct SpirantTranslator(Mutex<Translator>);

/// A module that defines symbols that the inputs leave undefined. Any number of threads may link against one at once.
pub struct SpirantLibrary(Library<'static>);

/// The version of spirant, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn spirant_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Translates one module of bitcode or text. `options` may be NULL. The result is never NULL.
///
/// # Safety
/// `ir` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_translate(
    ir: *const c_void,
    size: usize,
    options: *const SpirantOptions,
) -> *const SpirantResult {
    let input = SpirantInput { data: ir, size, path: ptr::null(), name: ptr::null() };
    // SAFETY: the caller guarantees the validity of `ir` and `options`.
    unsafe { spirant_link(ptr::null_mut(), &input, 1, ptr::null(), 0, options) }
}

/// Links inputs by LLVM's rules, resolves undefined symbols from the first library that defines them, and translates
/// the result. `translator` and `options` may be NULL. The result is never NULL.
///
/// # Safety
/// Each array has as many elements as its count says, and no translator or library has been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_link(
    translator: *mut SpirantTranslator,
    inputs: *const SpirantInput,
    input_count: usize,
    libraries: *const *const SpirantLibrary,
    library_count: usize,
    options: *const SpirantOptions,
) -> *const SpirantResult {
    // SAFETY: the caller guarantees the validity of every pointer that is neither null nor misaligned.
    let outcome = catch_panic(|| unsafe {
        let (options, warnings) = SpirantOptions::read_pointer(options)?;
        let inputs = check_array(inputs, input_count, "inputs")?
            .iter()
            .map(|input| input.to_input(Input::open_on_demand, Into::into));
        let libraries = check_array(libraries, library_count, "libraries")?.iter();
        let libraries = libraries.map(|&library| Ok(&check_pointer(library, "a library")?.0));
        let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
        let libraries = libraries.collect::<Result<Vec<_>, Failure>>()?;
        let mut words = WordBuffer::default();
        let link = |translator: &mut Translator| {
            translator.options = options;
            translator.link(inputs, &libraries, &mut words)
        };
        let report = match check_optional_pointer(translator, "translator")? {
            Some(shared_translator) => shared_translator.with_lock(link),
            None => SpirantTranslator::new().with_lock(link),
        }?;
        Ok(SpirantResult::from_report(words.into_words(), report, &warnings))
    });
    outcome.unwrap_or_else(SpirantResult::from_failure)
}

/// Describes the module of a result as `spirant --reflect` does. Only this has the interface of a Vulkan module: where
/// the arguments go, the data buffer, and the device requirements. The text lives as long as the result. It is NULL if
/// `result` is NULL or an error.
///
/// # Safety
/// The result came from this library, and has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_result_to_json(result: *const SpirantResult) -> *const c_char {
    // SAFETY: every result is the first field of an `Owner`.
    let json = catch_panic(|| Ok(unsafe { check_pointer(result.cast::<result::Owner>(), "result") }?.get_json()));
    json.ok().flatten().map_or(ptr::null(), CStr::as_ptr)
}

/// Frees a result and all that it points to. NULL is ignored.
///
/// # Safety
/// The result came from this library, and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_result_free(result: *const SpirantResult) {
    // SAFETY: every result is the first field of an `Owner` in a box.
    unsafe { free_box(result.cast::<result::Owner>().cast_mut()) }
}

impl SpirantTranslator {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn with_lock<T>(&self, work: impl FnOnce(&mut Translator) -> T) -> T {
        let mut translator = self.0.lock().unwrap_or_else(|poisoned| {
            // A panic may have left it in any state.
            self.0.clear_poison();
            let mut translator = poisoned.into_inner();
            *translator = Translator::default();
            translator
        });
        work(&mut translator)
    }
}

/// A new translator. It is never NULL, and stays usable after any error.
#[unsafe(no_mangle)]
pub extern "C" fn spirant_translator_new() -> *mut SpirantTranslator {
    Box::into_raw(Box::new(SpirantTranslator::new()))
}

/// Frees a translator; its results stay valid. NULL is ignored.
///
/// # Safety
/// The translator is not in use, and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_translator_free(translator: *mut SpirantTranslator) {
    // SAFETY: it came from `spirant_translator_new`.
    unsafe { free_box(translator) }
}

/// Indexes a library. Bytes are copied; a file stays open, and must not change while the library lives. Of `options`,
/// which may be NULL, the triple and the memory limit apply.
///
/// Returns NULL on failure. Unless `error` is NULL, `*error` is then a result to read and free, and is otherwise NULL.
///
/// # Safety
/// The fields of `input` are as its type describes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_library_new(
    input: *const SpirantInput,
    options: *const SpirantOptions,
    error: *mut *const SpirantResult,
) -> *mut SpirantLibrary {
    // SAFETY: the caller guarantees the validity of every pointer that is neither null nor misaligned.
    let outcome = catch_panic(|| unsafe {
        let input = check_pointer(input, "input")?.to_input(Input::open, |bytes| bytes.to_vec().into())?;
        Ok(Library::with_options(input, &SpirantOptions::read_pointer(options)?.0)?)
    });
    let (library, failure) = match outcome {
        Ok(library) => (Box::into_raw(Box::new(SpirantLibrary(library))), None),
        Err(failure) => (ptr::null_mut(), Some(failure)),
    };
    if !error.is_null() {
        // SAFETY: the caller passed this address for the result.
        unsafe { error.write_unaligned(failure.map_or(ptr::null(), SpirantResult::from_failure)) };
    }
    library
}

/// Frees a library. NULL is ignored.
///
/// # Safety
/// The library is not in use, and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_library_free(library: *mut SpirantLibrary) {
    // SAFETY: it came from `spirant_library_new`.
    unsafe { free_box(library) }
}

/// # Safety
/// `boxed` is null, or came from `Box::into_raw` and is not used again.
unsafe fn free_box<T>(boxed: *mut T) {
    if !boxed.is_null() {
        drop(unsafe { Box::from_raw(boxed) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_and_leaves_the_translator_usable() {
        let translator = SpirantTranslator::new();
        let outcome = catch_panic::<()>(|| {
            translator.with_lock(|translator| {
                translator.options.triple = Some("left behind".into());
                panic!("index {} is out of range", translator.options.entries.len())
            })
        });
        let Err(Failure { status, message }) = outcome else { panic!("the panic was lost") };
        assert_eq!(
            (status, &*message),
            (SpirantStatus::Internal, "internal error in spirant: index 0 is out of range")
        );
        assert_eq!(translator.with_lock(|translator| translator.options.triple.clone()), None);
    }
}

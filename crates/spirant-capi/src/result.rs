//! Results for C: plain structs, in one allocation that owns everything that they point to.

use spirant::{Argument, ArgumentKind, ErrorKind, Kernel, Report, SpecializationConstant};
use std::any::Any;
use std::ffi::{CStr, CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::OnceLock;

/// The status of a call.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpirantStatus {
    /// It succeeded.
    Ok,
    /// An argument is NULL, misaligned, out of range or not UTF-8.
    Misuse,
    /// Reading a file, or writing a temporary one, failed.
    Io,
    /// The input is something other than LLVM IR.
    NotIr,
    /// The bitcode is corrupt, or the text has a syntax error.
    Malformed,
    /// The input breaks a rule of LLVM IR or of a builtin.
    Invalid,
    /// The triple or data layout is missing, or is not for SPIR-V.
    Target,
    /// The IR is valid, but has no translation.
    Unsupported,
    /// The translation needs a version or an extension that the options do not allow.
    NotAllowed,
    /// The input exceeds one of spirant's limits, or one of SPIR-V's.
    Limit,
    /// The translation does not fit in the memory limit.
    Memory,
    /// The inputs cannot be linked.
    Link,
    /// spirant has a bug.
    Internal,
}

/// The kind of value that the host passes for a kernel argument.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum SpirantArgumentKind {
    /// A scalar, vector or struct.
    Value,
    /// A buffer in global memory.
    Global,
    /// A buffer in constant memory.
    Constant,
    /// A size in bytes of local memory.
    Local,
    /// An image, sampler, pipe or queue.
    Handle,
}

/// An argument of a kernel.
#[repr(C)]
pub struct SpirantArgument {
    /// Its name, which is empty if the IR has none.
    pub name: *const c_char,
    /// Its type in the source language if the IR has that, else in LLVM's.
    pub type_name: *const c_char,
    /// Its kind.
    pub kind: SpirantArgumentKind,
    /// The size of a value in bytes; 0 for the other kinds.
    pub size: u64,
}

/// A kernel of the output.
#[repr(C)]
pub struct SpirantKernel {
    /// The entry point's name.
    pub name: *const c_char,
    /// Its arguments.
    pub arguments: *const SpirantArgument,
    /// The number of `arguments`.
    pub argument_count: usize,
    /// The work-group size that every launch must use, or zeroes.
    pub required_work_group_size: [u32; 3],
    /// The total size of the local memory variables that it reaches, without arguments and dynamic local memory.
    pub local_memory_bytes: u64,
    /// Whether it uses dynamic local memory, whose size in bytes is the specialization constant 0x7fff0000.
    pub uses_dynamic_local_memory: bool,
    /// The subgroup size that it must run with, or zero.
    pub required_sub_group_size: u32,
    /// Whether each subgroup must have consecutive local linear ids, as a warp of CUDA does.
    pub requires_linear_sub_groups: bool,
    /// The most work-items in a work-group, or zero.
    pub max_work_group_size: u32,
}

/// A scalar that the host can set with `clSetProgramSpecializationConstant`.
#[repr(C)]
pub struct SpirantSpecializationConstant {
    /// Its `SpecId`.
    pub id: u32,
    /// Its type: "bool", or a name such as "i32" or "f64".
    pub type_name: *const c_char,
    /// Its size in bytes, which is 1 for a boolean.
    pub size: usize,
    /// The bits of its default value, zero-extended.
    pub default_bits: u64,
}

/// A module or an error. After an error, the fields that follow `message` are zero. Free it with `spirant_result_free`.
#[repr(C)]
pub struct SpirantResult {
    /// The status of the call.
    pub status: SpirantStatus,
    /// The error, with its location; on success, any warnings, a line each. Never NULL.
    pub message: *const c_char,
    /// The module.
    pub words: *const u32,
    /// The number of `words`.
    pub word_count: usize,
    /// The version of SPIR-V that it declares, as in its header.
    pub version: u32,
    /// Its kernels, in the order of the input.
    pub kernels: *const SpirantKernel,
    /// The number of `kernels`.
    pub kernel_count: usize,
    /// The capabilities that it declares, as values of `SpvCapability`.
    pub capabilities: *const u32,
    /// The number of `capabilities`.
    pub capability_count: usize,
    /// The names of the extensions that it declares.
    pub extensions: *const *const c_char,
    /// The number of `extensions`.
    pub extension_count: usize,
    /// Its specialization constants, in order of id.
    pub specialization_constants: *const SpirantSpecializationConstant,
    /// The number of `specialization_constants`.
    pub specialization_constant_count: usize,
    /// The names of the functions and variables that it imports, which a later link must define.
    pub imports: *const *const c_char,
    /// The number of `imports`.
    pub import_count: usize,
}

/// A pointer to this is also a pointer to its result.
#[repr(C)]
pub(crate) struct Owner {
    result: SpirantResult,
    storage: Storage,
    report: Option<Report>,
    json: OnceLock<CString>,
}

impl Owner {
    pub fn get_json(&self) -> Option<&CStr> {
        let report = self.report.as_ref()?;
        Some(self.json.get_or_init(|| CString::new(report.to_json()).expect("JSON escapes a zero byte")))
    }
}

/// Owns arrays whose addresses are stable until it is dropped.
#[derive(Default)]
struct Storage(Vec<Box<dyn Any>>);

impl Storage {
    fn store_array<T: 'static>(&mut self, items: Vec<T>) -> (*const T, usize) {
        let view = (if items.is_empty() { ptr::null() } else { items.as_ptr() }, items.len());
        self.0.push(Box::new(items));
        view
    }

    /// A message can quote a zero byte of the input, which would end it early.
    fn store_string(&mut self, text: &str) -> *const c_char {
        self.store_array((text.replace('\0', "\\00") + "\0").into_bytes()).0.cast()
    }

    fn store_kernel(&mut self, kernel: &Kernel) -> SpirantKernel {
        let arguments = kernel.arguments.iter().map(|argument| self.store_argument(argument)).collect();
        let (arguments, argument_count) = self.store_array(arguments);
        SpirantKernel {
            name: self.store_string(&kernel.name),
            arguments,
            argument_count,
            required_work_group_size: kernel.required_work_group_size.unwrap_or_default(),
            local_memory_bytes: kernel.local_memory_bytes,
            uses_dynamic_local_memory: kernel.uses_dynamic_local_memory,
            required_sub_group_size: kernel.required_sub_group_size.unwrap_or_default(),
            requires_linear_sub_groups: kernel.requires_linear_sub_groups,
            max_work_group_size: kernel.max_work_group_size.unwrap_or_default(),
        }
    }

    fn store_constant(&mut self, constant: &SpecializationConstant) -> SpirantSpecializationConstant {
        let SpecializationConstant { id, value_type, default_bits, .. } = *constant;
        let type_name = self.store_string(&value_type.to_string());
        SpirantSpecializationConstant { id, type_name, size: value_type.size(), default_bits }
    }

    fn store_argument(&mut self, argument: &Argument) -> SpirantArgument {
        let (kind, size) = match argument.kind {
            ArgumentKind::Value { size } => (SpirantArgumentKind::Value, size),
            ArgumentKind::Global => (SpirantArgumentKind::Global, 0),
            ArgumentKind::Constant => (SpirantArgumentKind::Constant, 0),
            ArgumentKind::Local => (SpirantArgumentKind::Local, 0),
            _ => (SpirantArgumentKind::Handle, 0),
        };
        SpirantArgument {
            name: self.store_string(&argument.name),
            type_name: self.store_string(&argument.type_name),
            kind,
            size,
        }
    }
}

impl SpirantResult {
    fn empty(status: SpirantStatus, message: *const c_char) -> Self {
        // SAFETY: zeroes are valid for pointers, numbers and the status.
        Self { status, message, ..unsafe { std::mem::zeroed() } }
    }

    fn into_raw(self, storage: Storage, report: Option<Report>) -> *const Self {
        Box::into_raw(Box::new(Owner { result: self, storage, report, json: OnceLock::new() })).cast()
    }

    pub(crate) fn from_report(words: Vec<u32>, report: Report, warnings: &[String]) -> *const Self {
        let mut storage = Storage::default();
        let mut result = Self::empty(SpirantStatus::Ok, storage.store_string(&warnings.join("\n")));
        let kernels = report.kernels.iter().map(|kernel| storage.store_kernel(kernel)).collect();
        let capabilities = report.capabilities.iter().map(|capability| capability.value()).collect();
        let extensions = report.extensions.iter().map(|extension| storage.store_string(extension.name())).collect();
        let constants =
            report.specialization_constants.iter().map(|constant| storage.store_constant(constant)).collect();
        let imports = report.imports.iter().map(|name| storage.store_string(name)).collect();
        (result.specialization_constants, result.specialization_constant_count) = storage.store_array(constants);
        (result.imports, result.import_count) = storage.store_array(imports);
        result.version = report.version.word();
        (result.words, result.word_count) = storage.store_array(words);
        (result.kernels, result.kernel_count) = storage.store_array(kernels);
        (result.capabilities, result.capability_count) = storage.store_array(capabilities);
        (result.extensions, result.extension_count) = storage.store_array(extensions);
        result.into_raw(storage, Some(report))
    }

    pub(crate) fn from_failure(failure: Failure) -> *const Self {
        let mut storage = Storage::default();
        Self::empty(failure.status, storage.store_string(&failure.message)).into_raw(storage, None)
    }
}

pub(crate) struct Failure {
    pub status: SpirantStatus,
    pub message: String,
}

impl Failure {
    pub fn misuse(parameter_name: &str, problem: &str) -> Self {
        Self { status: SpirantStatus::Misuse, message: format!("{parameter_name} {problem}") }
    }
}

impl From<spirant::Error> for Failure {
    fn from(error: spirant::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Io => SpirantStatus::Io,
            ErrorKind::NotIr => SpirantStatus::NotIr,
            ErrorKind::Malformed => SpirantStatus::Malformed,
            ErrorKind::Invalid => SpirantStatus::Invalid,
            ErrorKind::Target => SpirantStatus::Target,
            ErrorKind::Unsupported => SpirantStatus::Unsupported,
            ErrorKind::NotAllowed => SpirantStatus::NotAllowed,
            ErrorKind::Limit => SpirantStatus::Limit,
            ErrorKind::Memory => SpirantStatus::Memory,
            ErrorKind::Link => SpirantStatus::Link,
            _ => SpirantStatus::Internal,
        };
        Self { status, message: error.to_string() }
    }
}

/// Calls `work`, and converts a panic into a failure.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        let message = format!("internal error in spirant: {}", text.unwrap_or("a panic"));
        Err(Failure { status: SpirantStatus::Internal, message })
    })
}

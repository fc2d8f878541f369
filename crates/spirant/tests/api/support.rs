//! Helpers that format modules, link them and run the result.

use spirant::{Error, ErrorKind, Input, Library, Report, Result, Translator};
use spirv_tests::device::{Call, Code, execute_calls};
use spirv_tests::tools::{disassemble_spirv, validate_spirv};

pub fn format_module(ir: &str) -> Vec<u8> {
    format!("target triple = \"spirv64\"\n{ir}").into_bytes()
}

/// A function that returns a number.
pub fn format_constant_function(linkage: &str, name: &str, number: u32) -> String {
    format!("define {linkage} i32 @{name}() {{\n  ret i32 {number}\n}}\n")
}

/// A function that returns the result of `callee`.
pub fn format_forwarder(name: &str, callee: &str) -> String {
    format!("define i32 @{name}() {{\n  %value = call i32 @{callee}()\n  ret i32 %value\n}}\n")
}

pub fn format_declaration(name: &str) -> String {
    format!("declare i32 @{name}()\n")
}

/// The kernel `test`, which stores the `i32` of each instruction.
pub fn format_storing_kernel(instructions: &[impl AsRef<str>]) -> String {
    let stores = instructions.iter().enumerate().map(|(index, instruction)| {
        format!(
            "  %value{index} = {}
  %address{index} = getelementptr i32, ptr addrspace(1) %out, i64 {index}
  store i32 %value{index}, ptr addrspace(1) %address{index}\n",
            instruction.as_ref()
        )
    });
    let stores: String = stores.collect();
    format!("define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {{\n{stores}  ret void\n}}\n")
}

/// The kernel `test`, which stores what each function returns.
pub fn format_calling_kernel(names: &[impl AsRef<str>]) -> String {
    format_storing_kernel(&names.iter().map(|name| format!("call i32 @{}()", name.as_ref())).collect::<Vec<_>>())
}

pub fn create_library(ir: &str) -> Library<'static> {
    Library::new(Input::from_bytes(format_module(ir)).named("library")).unwrap()
}

pub struct Linked {
    pub spirv: Vec<u8>,
    pub report: Report,
}

/// Links inputs that are named `a`, `b` and so on.
pub fn link_with(translator: &mut Translator, inputs: &[Vec<u8>], libraries: &[&Library]) -> Result<Linked> {
    let inputs = inputs.iter().zip('a'..).map(|(ir, name)| Input::from_bytes(ir).named(name));
    let mut spirv = Vec::new();
    translator.link(inputs, libraries, &mut spirv).map(|report| Linked { spirv, report })
}

pub fn link(inputs: &[&str], libraries: &[&Library]) -> Result<Linked> {
    link_with(&mut Translator::default(), &inputs.iter().map(|ir| format_module(ir)).collect::<Vec<_>>(), libraries)
}

impl Linked {
    /// Validates the module, and returns the first `word_count` words that `test` stores.
    pub fn run(&self, word_count: usize, input: &[u32]) -> Vec<u32> {
        validate_spirv(&self.spirv).unwrap();
        let call = Call::new("test", word_count, &[input, &[0]].concat());
        execute_calls(Code::Spirv(self.spirv.clone()), vec![call]).unwrap().memory.remove(0).remove(0)
    }

    /// Validates the module, and returns each name that it imports or exports, as in `f Export`, sorted.
    pub fn list_linkages(&self) -> Vec<String> {
        validate_spirv(&self.spirv).unwrap();
        let text = disassemble_spirv(&self.spirv).unwrap();
        let found = text.lines().filter_map(|line| line.split_once(" LinkageAttributes "));
        let mut names: Vec<_> = found.map(|(_, rest)| rest.replace('"', "")).collect();
        names.sort();
        names
    }

    pub fn list_kernel_names(&self) -> Vec<&str> {
        self.report.kernels.iter().map(|kernel| &*kernel.name).collect()
    }
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T>, kind: ErrorKind, text: &str) -> Error {
    let Err(error) = result else { panic!("expected an error with `{text}`") };
    assert!(error.kind() == kind && error.to_string().contains(text), "expected {kind:?} with `{text}`: {error:?}");
    error
}

//! A call of a function with any name. The demangler reads the name to find a builtin, and the pointees of parameters.
//!
//! An input is the name, a space, and a letter for the type of the result and of each parameter.
#![no_main]

use libfuzzer_sys::fuzz_target;
use spirant_fuzz::{check_translation, select_options};

/// In the order of the letters, from `a`.
const TYPES: [&str; 25] = [
    "i32",
    "i64",
    "float",
    "ptr addrspace(1)",
    "i1",
    "i8",
    "i16",
    "half",
    "double",
    "ptr",
    "ptr addrspace(2)",
    "ptr addrspace(3)",
    "ptr addrspace(4)",
    "<2 x i32>",
    "<4 x i32>",
    "<3 x i64>",
    "<4 x float>",
    "<2 x float>",
    "<4 x i1>",
    "{ i32, float }",
    "target(\"spirv.Event\")",
    "target(\"spirv.Sampler\")",
    "target(\"spirv.Image\", void, 1, 0, 0, 0, 0, 0, 0)",
    "target(\"spirv.Pipe\", 0)",
    "target(\"spirv.CooperativeMatrixKHR\", float, 3, 8, 8, 2)",
];

fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == b' ');
    let name: String = parts.next().unwrap_or_default().iter().map(|byte| format!("\\{byte:02x}")).collect();
    let mut letters = parts.next().unwrap_or_default().iter().copied();
    let result = letters.next().and_then(get_letter_type).unwrap_or("void");
    let values: Vec<_> = letters.enumerate().map(format_operand).collect();
    let parameters: Vec<_> = values.iter().filter(|value| value.contains('%')).map(String::as_str).collect();
    let declared: Vec<_> = values.iter().filter_map(|value| Some(value.rsplit_once(' ')?.0)).collect();
    let text = format!(
        "target triple = \"spir64\"
        declare spir_func {result} @\"{name}\"({})
        define spir_func void @caller({}) {{
          call spir_func {result} @\"{name}\"({})
          ret void
        }}",
        declared.join(", "),
        parameters.join(", "),
        values.join(", "),
    );
    _ = check_translation(&[text.as_bytes()], &[], select_options(bytes.len()));
});

fn get_letter_type(letter: u8) -> Option<&'static str> {
    TYPES.get(usize::from(letter.wrapping_sub(b'a'))).copied()
}

/// A byte that is no type's letter stands for a constant, as many builtins need one. A digit stands for itself.
fn format_operand((index, letter): (usize, u8)) -> String {
    get_letter_type(letter).map_or_else(|| format!("i32 {}", letter.wrapping_sub(b'0')), |ty| format!("{ty} %p{index}"))
}

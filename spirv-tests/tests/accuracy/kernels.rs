//! Kernels that apply one function to arrays of operands, as LLVM IR, and their arguments.

use crate::WORK_GROUP_SIZE;
use crate::support::format::Format;
use crate::support::functions::{Function, Operands};
use spirv_tests::device::{Call, Input};
use spirv_tests::differential::to_words;

/// Functions that store a second result: the name in the table, the builtin, and the type of the stored value.
const STORING_FUNCTIONS: [(&str, &str, u8); 10] = [
    ("sincos", "sincos", b'f'),
    ("sincos_cosine", "sincos", b'f'),
    ("modf", "modf", b'f'),
    ("modf_whole", "modf", b'f'),
    ("fract", "fract", b'f'),
    ("fract_whole", "fract", b'f'),
    ("frexp", "frexp", b'i'),
    ("frexp_exponent", "frexp", b'i'),
    ("lgamma_sign", "lgamma_r", b'i'),
    ("remquo_quotient", "remquo", b'i'),
];

pub fn stores_result(function: &Function) -> bool {
    STORING_FUNCTIONS.iter().any(|row| row.0 == function.name)
}

/// The type on which a module computes.
#[derive(Clone, Copy)]
pub struct Shape {
    pub format: Format,
    pub lane_count: usize,
}

impl Shape {
    /// Returns the lane type for a character of a signature.
    fn get_lane_type(self, code: u8) -> &'static str {
        if code == b'i' { "i32" } else { self.format.name() }
    }

    pub fn format_type(self, code: u8) -> String {
        match self.lane_count {
            1 => self.get_lane_type(code).to_owned(),
            count => format!("<{count} x {}>", self.get_lane_type(code)),
        }
    }

    fn get_lane_size(self, code: u8) -> usize {
        if code == b'i' { 4 } else { self.format.width() as usize / 8 }
    }

    /// Like [`format_operation`](Self::format_operation), for a function that is not in `OpenCL.std`.
    fn format_instructions(self, name: &str) -> Option<(String, String)> {
        let narrow_format = if name.contains("float") { Format::Float } else { Format::Half };
        let (float, narrow) = (self.format_type(b'f'), Self { format: narrow_format, ..self }.format_type(b'f'));
        let extend = format!("%result = fpext {narrow} %narrow to {float}");
        let call_conversion = |result: &str, builtin: String, operand: &str| {
            let callee = format!("{result} @__spirv_{builtin}");
            (format!("%result = call {callee}({operand} %operand0)"), format!("declare {callee}({operand})\n"))
        };
        let instructions = match name.split('_').collect::<Vec<_>>()[..] {
            ["divide", _] if self.format != Format::Double => {
                format!("%result = fdiv {float} %operand0, %operand1, !fpmath !1")
            }
            ["divide", ..] => format!("%result = fdiv {float} %operand0, %operand1"),
            ["narrow", _] => format!("%narrow = fptrunc {float} %operand0 to {narrow}\n{extend}"),
            ["narrow", _, mode] => {
                format!(
                    "%narrow = call {narrow} @llvm.fptrunc.round({float} %operand0, metadata !\"round.{mode}\")\n{extend}"
                )
            }
            ["saturate", mode] => return Some(call_conversion("i32", format!("ConvertFToS_Rint_sat_{mode}"), &float)),
            ["convert", mode] => return Some(call_conversion(&float, format!("ConvertSToF_R{float}_{mode}"), "i32")),
            _ => return None,
        };
        Some((instructions, String::new()))
    }

    /// Returns instructions that compute `%result` from `%operand0` and so on, and the declaration that they need.
    fn format_operation(self, function: &Function) -> (String, String) {
        let (name, float) = (function.name, self.format_type(b'f'));
        let mut types: Vec<_> = function.operand_codes().iter().map(|&code| self.format_type(code)).collect();
        let mut operands: Vec<_> =
            types.iter().enumerate().map(|(index, ty)| format!("{ty} %operand{index}")).collect();
        let attachment =
            if name.ends_with("_approximately") && self.format != Format::Double { ", !fpmath !0" } else { "" };
        let (mut before, mut after, mut callee) =
            (String::new(), String::new(), name.trim_end_matches("_approximately"));
        let (mut result_type, mut result) = (self.format_type(function.signature.as_bytes()[0]), "%result");
        if let Some(instructions) = self.format_instructions(name) {
            return instructions;
        } else if let Some(&(_, builtin, code)) = STORING_FUNCTIONS.iter().find(|row| row.0 == name) {
            before = format!("%slot = alloca {}", self.format_type(code));
            if builtin != name {
                (result, after) = ("%unused", format!("%result = load {result_type}, ptr %slot"));
            }
            (callee, result_type) = (builtin, float);
            types.push("ptr".into());
            operands.push("ptr %slot".into());
        } else if matches!(name, "length" | "normalize") {
            let vector = format!("<3 x {float}>");
            before = format!(
                "%x = insertelement {vector} poison, {}, i32 0
                %xy = insertelement {vector} %x, {}, i32 1
                %xyz = insertelement {vector} %xy, {}, i32 2",
                operands[0], operands[1], operands[2]
            );
            (types, operands) = (vec![vector.clone()], vec![format!("{vector} %xyz")]);
            if name == "normalize" {
                (result, after) = ("%unit", format!("%result = extractelement {vector} %unit, i32 0"));
                result_type = vector;
            }
        }
        let callee = format!("{result_type} @__spirv_ocl_{callee}");
        let call = format!("{before}\n{result} = call {callee}({}){attachment}\n{after}", operands.join(", "));
        (call, format!("declare {callee}({})\n", types.join(", ")))
    }

    /// Returns a module with a kernel for each function. Its buffers follow the signature.
    pub fn format_module(self, functions: &[&Function]) -> String {
        let mut module = String::from("target triple = \"spir64\"\ndeclare i64 @_Z13get_global_idj(i32)\n");
        for function in functions {
            let (mut parameters, mut body) = (Vec::new(), String::new());
            for (index, code) in function.signature.bytes().enumerate() {
                let (lanes, size) =
                    (format!("[{} x {}]", self.lane_count, self.get_lane_type(code)), self.get_lane_size(code));
                parameters.push(format!("ptr addrspace(1) %buffer{index}"));
                body += &format!("%address{index} = getelementptr {lanes}, ptr addrspace(1) %buffer{index}, i64 %id\n");
                if let Some(operand) = index.checked_sub(1) {
                    let ty = self.format_type(code);
                    body += &format!("%operand{operand} = load {ty}, ptr addrspace(1) %address{index}, align {size}\n");
                }
            }
            let ((operation, declaration), code) = (self.format_operation(function), function.signature.as_bytes()[0]);
            if !module.contains(&declaration) {
                module += &declaration;
            }
            module += &format!(
                "define spir_kernel void @test_{}({}) {{
                %id = call i64 @_Z13get_global_idj(i32 0)
                {body}{operation}
                store {} %result, ptr addrspace(1) %address0, align {}
                ret void
                }}\n",
                function.name,
                parameters.join(", "),
                self.format_type(code),
                self.get_lane_size(code)
            );
        }
        module + "!0 = !{float 3.0}\n!1 = !{float 2.5}\n"
    }

    pub fn create_call(self, function: &Function, samples: &[Operands]) -> Call {
        let work_item_count = samples.len().div_ceil(self.lane_count).next_multiple_of(WORK_GROUP_SIZE);
        let create_buffer = |(index, code): (usize, u8)| {
            let mut bytes = Vec::new();
            for operands in samples.iter().filter(|_| index > 0) {
                let value = operands[index - 1];
                let bits = if code == b'i' { value as i32 as u64 } else { self.format.encode(value) };
                bytes.extend(&bits.to_le_bytes()[..self.get_lane_size(code)]);
            }
            bytes.resize(work_item_count * self.lane_count * self.get_lane_size(code), 0);
            Input::Buffer(to_words(&bytes))
        };
        let args = function.signature.bytes().enumerate().map(create_buffer).collect();
        Call {
            kernel: format!("test_{}", function.name),
            global: vec![work_item_count],
            local: vec![WORK_GROUP_SIZE],
            offset: [0; 3],
            args,
        }
    }

    pub fn decode_results(self, code: u8, words: &[u32]) -> Vec<f64> {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let decode = |bytes: &[u8]| {
            let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            if code == b'i' { f64::from(bits as i32) } else { self.format.decode(bits) }
        };
        bytes.chunks(self.get_lane_size(code)).map(decode).collect()
    }
}

//! The whole of libclc after `-O3`: valid as a module, and a sample of its functions against the same IR on the host.

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result, ensure};
use half::f16;
use regex_lite::Regex;
use spirv_tests::device::{self, Call, Code};
use spirv_tests::differential::run_kernel_on_host;
use spirv_tests::tools::{find_llvm_tool, run_command, translate_ir};

use crate::{get_workload_path, prefix_mangled_names};

const LIBRARY: &str = "libclc-o3.bc";
/// The sampling strides for conversions and for all other functions.
const STRIDES: [usize; 2] = [60, 11];
/// The number of argument lists that each function is tried on.
const ROW_COUNT: usize = 8;
/// The size of one argument or result: that of the largest vector.
const SLOT_BYTES: usize = 128;
/// The slots of one call, for its arguments in `in` and for its result in `out`.
const SLOT_COUNT: usize = 3;
/// The tolerance for contraction, division and square roots, which may differ between the device and the host.
const ULPS: f64 = 8.0;
/// Functions that are inexact by design, or undefined for most arguments.
const EXCLUDED_NAMES: &str = "native_|half_|fast_|mul24|mad24|get_|clamp|smoothstep";

#[derive(Clone, Copy)]
struct Type<'a> {
    text: &'a str,
    element: &'a str,
    lanes: usize,
}

impl Type<'_> {
    fn width(self) -> usize {
        match self.element {
            "i8" => 1,
            "i16" | "half" => 2,
            "i32" | "float" => 4,
            _ => 8,
        }
    }

    /// Floats are positive and fit every integer type, so that converting them is defined.
    fn generate_bytes(self, random: &mut fastrand::Rng) -> impl Iterator<Item = u8> {
        let value = random.f64() * [1.0, 4.0, 100.0][random.usize(..3)];
        let bits = match self.element {
            "half" => f16::from_f64(value).to_bits().into(),
            "float" => (value as f32).to_bits().into(),
            "double" => value.to_bits(),
            _ => (random.i64(..) >> random.u32(..64)) as u64,
        };
        bits.to_le_bytes().into_iter().take(self.width())
    }

    fn is_close(self, a: &[u8], b: &[u8]) -> bool {
        let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let ([x, y], epsilon) = match self.element {
            "half" => ([a, b].map(|x| f16::from_bits(bits(x) as u16).to_f64()), f16::EPSILON.to_f64()),
            "float" => ([a, b].map(|x| f32::from_bits(bits(x) as u32).into()), f32::EPSILON.into()),
            "double" => ([a, b].map(|x| f64::from_bits(bits(x))), f64::EPSILON),
            _ => return a == b,
        };
        a == b || (x.is_nan() && y.is_nan()) || (x - y).abs() <= ULPS * epsilon * x.abs().min(y.abs())
    }
}

struct Function<'a> {
    name: &'a str,
    result: Type<'a>,
    parameters: Vec<Type<'a>>,
}

/// Evenly spaced functions that take and give only numbers and vectors of them.
fn sample_functions(library: &str) -> Result<Vec<Function<'_>>> {
    let definition = Regex::new(r"^define dso_local (.*) @(_Z\w+)\((.*%\d+)\) ")?;
    let number = Regex::new(r"(?:<(\d+) x )?\b(i8|i16|i32|i64|half|float|double)\b>?")?;
    let (range, excluded) = (Regex::new(r"range\(.*?\)")?, Regex::new(EXCLUDED_NAMES)?);
    // A `range` attribute also names a type: before a result's type, and after a parameter's.
    let parse = |text| {
        let outside = range.split(text).find_map(|part| number.captures(part))?;
        let lanes = outside.get(1).map_or(Some(1), |lanes| lanes.as_str().parse().ok())?;
        Some(Type { text: outside.get(0)?.as_str(), element: outside.get(2)?.as_str(), lanes })
    };
    let function = |line| {
        let (_, [result, name, parameters]) = definition.captures(line)?.extract();
        let parameters: Vec<_> = parameters.split('%').filter_map(parse).collect();
        let is_eligible = !line.contains("ptr ") && !excluded.is_match(name) && parameters.len() <= SLOT_COUNT;
        is_eligible.then_some(Function { name, result: parse(result)?, parameters })
    };
    let all = library.lines().filter(|line| line.starts_with("define ")).filter_map(function);
    let (conversions, rest): (Vec<_>, Vec<_>) = all.partition(|function| function.name.contains("convert_"));
    Ok(conversions.into_iter().step_by(STRIDES[0]).chain(rest.into_iter().step_by(STRIDES[1])).collect())
}

/// A kernel that calls every function once for each row of its buffers.
fn generate_kernel(functions: &[Function]) -> String {
    let (mut declarations, mut body) = (String::new(), String::new());
    let row = format!("[{} x [{SLOT_COUNT} x [{SLOT_BYTES} x i8]]]", functions.len());
    for (f, Function { name, result, parameters }) in functions.iter().enumerate() {
        let (mut types, mut arguments, result) = (Vec::new(), Vec::new(), result.text);
        for (p, Type { text, .. }) in parameters.iter().enumerate() {
            _ = writeln!(body, "%p{f}.{p} = getelementptr {row}, ptr addrspace(1) %in, i64 %i, i64 {f}, i64 {p}");
            _ = writeln!(body, "%a{f}.{p} = load {text}, ptr addrspace(1) %p{f}.{p}");
            types.push(*text);
            arguments.push(format!("{text} %a{f}.{p}"));
        }
        _ = writeln!(declarations, "declare {result} @{name}({})", types.join(", "));
        _ = writeln!(body, "%r{f} = call {result} @{name}({})", arguments.join(", "));
        _ = writeln!(body, "%p{f} = getelementptr {row}, ptr addrspace(1) %out, i64 %i, i64 {f}");
        _ = writeln!(body, "store {result} %r{f}, ptr addrspace(1) %p{f}");
    }
    format!(
        "target triple = \"spir64-unknown-unknown\"
{declarations}
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
entry:
br label %row
row:
%i = phi i64 [0, %entry], [%next, %row]
{body}
%next = add i64 %i, 1
%more = icmp ult i64 %next, {ROW_COUNT}
br i1 %more, label %row, label %end
end:
ret void
}}"
    )
}

fn generate_arguments(functions: &[Function]) -> Vec<u8> {
    let (mut random, mut bytes) =
        (fastrand::Rng::with_seed(1), vec![0; ROW_COUNT * functions.len() * SLOT_COUNT * SLOT_BYTES]);
    for (call, function) in bytes.chunks_mut(SLOT_COUNT * SLOT_BYTES).zip(functions.iter().cycle()) {
        for (slot, ty) in call.chunks_mut(SLOT_BYTES).zip(&function.parameters) {
            let value: Vec<_> =
                (0..ty.lanes).flat_map(|_| ty.generate_bytes(&mut random).collect::<Vec<_>>()).collect();
            slot[..value.len()].copy_from_slice(&value);
        }
    }
    bytes
}

#[test]
#[ignore = "run scripts/check-libclc.sh"]
fn is_valid() -> Result<()> {
    translate_ir(&fs::read(get_workload_path(LIBRARY)?)?, &[]).map(drop)
}

#[test]
#[ignore = "run scripts/check-libclc.sh"]
fn agrees_with_the_host() -> Result<()> {
    let library = get_workload_path(LIBRARY)?;
    let text = String::from_utf8(run_command(find_llvm_tool("llvm-dis")?.arg(&library).args(["-o", "-"]), &[])?)?;
    let functions = sample_functions(&text)?;
    ensure!(functions.len() >= 200, "expected at least 200 sampled functions, found {}", functions.len());
    let (kernel, input) = (generate_kernel(&functions), generate_arguments(&functions));

    let linked =
        run_command(find_llvm_tool("llvm-link")?.args(["--only-needed", "-S", "-"]).arg(&library), kernel.as_bytes())?;
    let expected = run_kernel_on_host(&String::from_utf8(linked)?, 1, &input, input.len())?;

    let module = translate_ir(kernel.as_bytes(), &["--library", library.to_str().context("the path is not UTF-8")?])?;
    let words: Vec<_> = input.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let outcome = device::execute_calls(
        Code::Spirv(prefix_mangled_names(&module)?),
        vec![Call::new("test", words.len(), &words)],
    )?;
    let actual: Vec<_> = outcome.memory[0][0].iter().flat_map(|word| word.to_le_bytes()).collect();

    let calls = actual
        .chunks(SLOT_COUNT * SLOT_BYTES)
        .zip(expected.chunks(SLOT_COUNT * SLOT_BYTES))
        .zip(functions.iter().cycle());
    let mismatches = calls.filter_map(|((actual, expected), Function { name, result, .. })| {
        let mut lanes = actual.chunks(result.width()).zip(expected.chunks(result.width())).take(result.lanes);
        let (actual, expected) = lanes.find(|(actual, expected)| !result.is_close(actual, expected))?;
        Some(format!("{name}: expected the bytes {expected:02x?}, found {actual:02x?}"))
    });
    let mismatches: Vec<_> = mismatches.collect();
    ensure!(mismatches.is_empty(), "{}", mismatches.join("\n"));
    println!("{} functions agree with the host on {ROW_COUNT} argument lists each", functions.len());
    Ok(())
}

//! The float operations that spirant computes in integers on Vulkan must equal the host's, bit for bit.

use anyhow::Result;
use fastrand::Rng;
use spirv_tests::device::{Call, Code, execute_calls};
use spirv_tests::tools::{VULKAN_FLAG, translate_ir};

const SAMPLE_COUNT: usize = 1 << 15;
const OPERATIONS: [&str; 5] = ["fdiv", "sqrt", "fma", "frem", "ldexp"];

/// Each work-item reads three floats and an integer of the same width, and writes one result for each operation.
fn format_kernel(float: &str, int: &str) -> String {
    let mut body = String::new();
    for (index, (name, ty)) in [("a", float), ("b", float), ("c", float), ("n", int)].into_iter().enumerate() {
        body += &format!("%{name}.at = getelementptr [4 x {int}], ptr addrspace(1) %in, i64 %id, i64 {index}\n");
        body += &format!("%{name} = load {ty}, ptr addrspace(1) %{name}.at\n");
    }
    body += &format!(
        "%fdiv = fdiv {float} %a, %b
        %sqrt = call {float} @llvm.sqrt({float} %a)
        %fma = call {float} @llvm.fma({float} %a, {float} %b, {float} %c)
        %frem = frem {float} %a, %b
        %ldexp = call {float} @llvm.ldexp({float} %a, {int} %n)\n"
    );
    for (index, name) in OPERATIONS.into_iter().enumerate() {
        body += &format!("%{name}.at = getelementptr [5 x {int}], ptr addrspace(1) %out, i64 %id, i64 {index}\n");
        body += &format!("store {float} %{name}, ptr addrspace(1) %{name}.at\n");
    }
    format!(
        "target triple = \"spir64\"
        declare spir_func i64 @_Z13get_global_idj(i32)
        define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
        %id = call spir_func i64 @_Z13get_global_idj(i32 0)
        {body}ret void
        }}"
    )
}

macro_rules! define_test {
    ($name:ident, $float:ident, $bits:ident, $signed:ident, $llvm_float:literal, $max_power:literal) => {
        #[test]
        fn $name() -> Result<()> {
            let mut random = Rng::with_seed(1);
            let generate_float = |random: &mut Rng| {
                let special = [0.0, 1.0, $float::INFINITY, $float::NAN, $float::MAX, $float::MIN_POSITIVE];
                let (bits, shift) = (random.$bits(..), random.u32(..$float::MANTISSA_DIGITS));
                let magnitude = match random.u8(..8) {
                    0 => special[random.usize(..special.len())],
                    1 => $float::from_bits(bits >> ($bits::BITS - 1 - shift)),
                    // Few significant bits make exact results and ties.
                    2 | 3 => $float::from(random.u16(..)) / $float::from(1u16 << random.u8(..16)),
                    4 => $float::from_bits(bits >> shift << shift),
                    _ => $float::from_bits(bits),
                };
                if random.bool() { -magnitude } else { magnitude }
            };
            let (mut input, mut expected) = (Vec::new(), Vec::new());
            for _ in 0..SAMPLE_COUNT {
                let [a, b, c] = [(); 3].map(|()| generate_float(&mut random));
                let c = if random.u8(..4) == 0 { -(a * b) } else { c };
                let power = random.$signed(-$max_power..=$max_power);
                input.extend([a.to_bits(), b.to_bits(), c.to_bits(), power as $bits]);
                // A hardware addition gives the result for a zero product, and Vulkan may flush its subnormals.
                let fused = (!(c.is_subnormal() && (a == 0.0 || b == 0.0))).then(|| a.mul_add(b, c));
                let scaled = a * $float::powi(2.0, power as i32);
                expected.extend([Some(a / b), Some(a.sqrt()), fused, Some(a % b), Some(scaled)]);
            }
            let ir = format_kernel($llvm_float, stringify!($signed));
            let module = translate_ir(ir.as_bytes(), &[VULKAN_FLAG])?;
            let words: Vec<_> = input.iter().flat_map(|bits| bits.to_le_bytes()).collect();
            let call = Call::new(
                "test",
                expected.len() * size_of::<$float>() / 4,
                &spirv_tests::differential::to_words(&words),
            );
            let call = Call { global: vec![SAMPLE_COUNT], local: vec![64], ..call };
            let outcome = execute_calls(Code::Spirv(module), vec![call])?;
            let bytes: Vec<_> = outcome.memory[0][0].iter().flat_map(|word| word.to_le_bytes()).collect();
            for (index, (expected, &actual)) in expected.into_iter().zip(bytes.as_chunks().0).enumerate() {
                let (actual, operands) = ($float::from_le_bytes(actual), &input[index / 5 * 4..][..4]);
                let is_equal =
                    |expected: $float| expected.to_bits() == actual.to_bits() || expected.is_nan() && actual.is_nan();
                assert!(
                    expected.is_none_or(is_equal),
                    "{} of {operands:x?}: expected {expected:?}, found {actual:?}",
                    OPERATIONS[index % 5]
                );
            }
            Ok(())
        }
    };
}

define_test!(float_operations_are_correctly_rounded, f32, u32, i32, "float", 126);
define_test!(double_operations_are_correctly_rounded, f64, u64, i64, "double", 1022);

//! IR that no front end would write: random modules from `llvm-stress`, and a switch and a table too long for one
//! instruction.
//!
//! `STRESS_SEEDS=1000` runs more modules than the default.

use std::env;
use std::fmt::Write;

use anyhow::{Context, Result};
use regex_lite::Regex;
use spirv_tests::device::{Call, Code, execute_calls};
use spirv_tests::tools::{find_llvm_tool, run_command, translate_ir};

const TRIPLE: &str = "target triple = \"spirv64-unknown-unknown\"\n";

fn translate_random_modules(edit: impl Fn(String) -> String) -> Result<()> {
    let seeds: u32 = env::var("STRESS_SEEDS").map_or(Ok(20), |count| count.parse())?;
    for seed in 1..=seeds {
        let mut stress = find_llvm_tool("llvm-stress")?;
        let module = run_command(stress.args(["-size=200", &format!("-seed={seed}")]), &[])?;
        let module = edit(String::from_utf8(module)?);
        translate_ir(format!("{TRIPLE}{module}").as_bytes(), &[]).with_context(|| format!("seed {seed}"))?;
    }
    Ok(())
}

#[test]
fn random_modules_are_valid() -> Result<()> {
    translate_random_modules(|module| module)
}

#[test]
fn random_modules_with_illegal_types_are_valid() -> Result<()> {
    // The widths keep their order, and a bitcast whose sides no longer match becomes a conversion.
    let (from_double, to_double) = (Regex::new("bitcast (.*double.*i200)")?, Regex::new("bitcast (.*i200.*double)")?);
    translate_random_modules(|module| {
        let module = module.replace("i8", "i13").replace("i16", "i24").replace("i64", "i200");
        to_double.replace_all(&from_double.replace_all(&module, "fptosi $1"), "sitofp $1").into_owned()
    })
}

#[test]
fn a_long_switch_reaches_every_target() -> Result<()> {
    const CASES: u32 = 16_500;
    // Each instruction of the chain has an edge of its own to the phi.
    let is_direct = |key: u32| key % 16_400 == 1;
    let (mut cases, mut edges) = (String::new(), String::new());
    for key in 0..CASES {
        let target = if is_direct(key) { "join" } else { ["even", "odd"][key as usize / 1000 % 2] };
        writeln!(cases, "i32 {key}, label %{target}")?;
        if is_direct(key) {
            edges += ", [ 4, %entry ]";
        }
    }
    let ir = format!(
        "{TRIPLE}
        define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
        entry:
          %key = load i32, ptr addrspace(1) %in
          switch i32 %key, label %other [ {cases} ]
        even: br label %join
        odd: br label %join
        other: br label %join
        join:
          %result = phi i32 [ 1, %even ], [ 2, %odd ], [ 3, %other ] {edges}
          store i32 %result, ptr addrspace(1) %out
          ret void
        }}"
    );
    let expected = [(0, 1), (1, 4), (16_382, 1), (16_383, 1), (15_000, 2), (16_401, 4), (CASES - 1, 1), (CASES, 3)];
    let calls = expected.iter().map(|&(key, _)| Call::new("test", 1, &[key])).collect();
    let outcome = execute_calls(Code::Spirv(translate_ir(ir.as_bytes(), &[])?), calls)?;
    for (memory, (key, result)) in outcome.memory.iter().zip(expected) {
        assert_eq!(memory[0], [result], "key {key}");
    }
    Ok(())
}

/// A table of an odd size is emitted as bytes, and any other as 16-bit words, in chunks of 32,768 elements.
#[test]
fn byte_tables_preserve_contents_across_chunks() -> Result<()> {
    for length in [16_385u32, 16_386, 65_536, 65_538, 98_305, 200_000] {
        let get_byte = |index: u32| index.wrapping_mul(2_654_435_761) >> 24;
        let bytes: String = (0..length).map(|index| format!("\\{:02X}", get_byte(index))).collect();
        let ir = format!(
            r#"target triple = "spir64"
            @table = internal addrspace(1) constant [{length} x i8] c"{bytes}"
            define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
              %id = call spir_func i64 @_Z13get_global_idj(i32 0)
              %source = getelementptr i8, ptr addrspace(1) @table, i64 %id
              %byte = load i8, ptr addrspace(1) %source
              %word = zext i8 %byte to i32
              %target = getelementptr i32, ptr addrspace(1) %out, i64 %id
              store i32 %word, ptr addrspace(1) %target
              ret void
            }}
            declare spir_func i64 @_Z13get_global_idj(i32)"#
        );
        let module = translate_ir(ir.as_bytes(), &[])?;
        let call = Call { global: vec![length as usize], ..Call::new("test", length as usize, &[0]) };
        let outcome = execute_calls(Code::Spirv(module), vec![call])?;
        assert!(outcome.memory[0][0].iter().copied().eq((0..length).map(get_byte)), "table of {length} bytes");
    }
    Ok(())
}

#[test]
fn a_long_table_keeps_every_element() -> Result<()> {
    const LENGTH: u32 = 70_001;
    let element = |index: u32| index.wrapping_mul(index) % 50_021;
    let elements: Vec<_> = (0..LENGTH).map(|index| format!("i32 {}", element(index))).collect();
    let ir = format!(
        "{TRIPLE}
        @table = addrspace(2) constant [{LENGTH} x i32] [{}]
        define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
          %index = load i32, ptr addrspace(1) %in
          %address = getelementptr [{LENGTH} x i32], ptr addrspace(2) @table, i32 0, i32 %index
          %element = load i32, ptr addrspace(2) %address
          store i32 %element, ptr addrspace(1) %out
          ret void
        }}",
        elements.join(", ")
    );
    let indices = [1, 32_767, 32_768, 65_535, 65_536, LENGTH - 1];
    let calls = indices.iter().map(|&index| Call::new("test", 1, &[index])).collect();
    let outcome = execute_calls(Code::Spirv(translate_ir(ir.as_bytes(), &[])?), calls)?;
    for (memory, index) in outcome.memory.iter().zip(indices) {
        assert_eq!(memory[0], [element(index)], "index {index}");
    }
    Ok(())
}

//! Debug info that is too large for a case file: mutated at random, very deep, very long, and spread over many batches.
//!
//! `DEBUG_SEEDS=1000` mutates more modules than the default.

use std::collections::HashMap;
use std::fmt::Write;
use std::{env, fs};

use anyhow::{Context, Result};
use regex_lite::{Captures, Regex};
use spirv_tests::device::{Call, Code, Input, execute_calls};
use spirv_tests::tools::{
    LLVM, VULKAN_FLAG, assemble_ir, compile_opencl, disassemble_spirv, find_llvm_tool, find_tool, run_command,
    translate_ir,
};

const SET_FLAGS: [&str; 2] =
    ["--spirv-debug-info-version=ocl-100", "--spirv-debug-info-version=nonsemantic-shader-100"];

/// Builds a module in which `!1` is a file and `!3` a subprogram, followed by `definitions`.
fn build_module(definitions: &str) -> String {
    format!(
        r#"target triple = "spir64-unknown-unknown"
        !llvm.dbg.cu = !{{!0}}
        !llvm.module.flags = !{{!2}}
        !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
        !1 = !DIFile(filename: "a.c", directory: "/src")
        !2 = !{{i32 2, !"Debug Info Version", i32 3}}
        !3 = distinct !DISubprogram(name: "f", file: !1, line: 1, unit: !0, spFlags: DISPFlagDefinition)
        {definitions}"#
    )
}

/// Builds a module with a variable of type `!10`, which `nodes` defines. `location` lists fields of its `DILocation`.
fn build_module_with_variable(location: &str, nodes: &str) -> String {
    build_module(&format!(
        r#"define void @f(i32 %x) !dbg !3 {{
          #dbg_value(i32 %x, !4, !DIExpression(), !DILocation(line: 2, {location}))
          ret void
        }}
        !4 = !DILocalVariable(name: "x", scope: !3, type: !10)
        {nodes}"#
    ))
}

fn translate_with_each_set(ir: &str) -> Result<()> {
    SET_FLAGS.iter().try_for_each(|set| translate_ir(ir.as_bytes(), &[set]).map(drop).context(set))
}

#[test]
fn debug_record_may_precede_any_instruction() -> Result<()> {
    let code = [
        "%a = alloca i32",
        "%b = alloca i64",
        "store i32 %x, ptr %a",
        "%c = alloca i8",
        "br label %next\nnext:",
        "%d = alloca i16",
        "ret void",
    ];
    let records = ["#dbg_value(i32 %x", "#dbg_declare(ptr %a", "#dbg_declare(ptr %d"];
    for (position, record) in (0..code.len()).flat_map(|position| records.map(|record| (position, record))) {
        let (before, after) = (code[..position].join("\n"), code[position..].join("\n"));
        translate_with_each_set(&build_module(&format!(
            r#"define void @f(i32 %x) !dbg !3 {{
              {before}
              {record}, !4, !DIExpression(), !DILocation(line: 2, scope: !3))
              {after}
            }}
            !4 = !DILocalVariable(name: "x", scope: !3, type: !DIBasicType(name: "int", size: 32))"#
        )))?;
    }
    Ok(())
}

#[test]
fn mutated_metadata_gives_valid_modules() -> Result<()> {
    translate_mutations(compile_program("types.clcpp", "-O1")?, translate_with_each_set)
}

#[test]
fn mutated_metadata_gives_valid_vulkan_modules() -> Result<()> {
    let translate_for_vulkan = |ir: &str| translate_ir(ir.as_bytes(), &[VULKAN_FLAG]).map(drop);
    translate_mutations(compile_program("templates.clcpp", "-O0")?, translate_for_vulkan)
}

/// Calls `translate_mutation` on copies of `ir` with random operands in their debug nodes.
fn translate_mutations(ir: Vec<u8>, translate_mutation: fn(&str) -> Result<()>) -> Result<()> {
    let ir = String::from_utf8(ir)?;
    let node_count =
        ir.lines().filter(|line| line.starts_with('!') && line.as_bytes()[1].is_ascii_digit()).count() as u64;
    let operand = Regex::new(r"(: |\{|, )(!?)\d+\b")?;
    for seed in 1..=env::var("DEBUG_SEEDS").map_or(Ok(30), |count| count.parse::<u64>())? {
        let mut state = seed;
        let mut random = |bound: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) % bound
        };
        let mut mutate_operand = |found: &Captures| match (random(3 + seed % 30), &found[2]) {
            (0, "!") => format!("{}!{}", &found[1], random(node_count)),
            (0, _) => format!("{}{}", &found[1], [0, 1 << 32, u64::MAX][random(3) as usize]),
            _ => found[0].to_owned(),
        };
        let is_debug = |line: &str| line.starts_with('!') && (line.contains("!DI") || line.contains("!{!"));
        let lines = ir.lines().map(|line| {
            match is_debug(line)
                && !line.starts_with("!llvm")
                && !line.starts_with("!opencl")
                && !line.contains("!DILocation")
            {
                true => operand.replace_all(line, &mut mutate_operand),
                false => line.into(),
            }
        });
        translate_mutation(&lines.collect::<Vec<_>>().join("\n")).with_context(|| format!("seed {seed}"))?;
    }
    Ok(())
}

#[test]
fn deep_chains_and_cycles_are_valid() -> Result<()> {
    const LAST_NODE: usize = 6_000;
    let chains = [
        ("scope: !3", "!DIDerivedType(tag: DW_TAG_pointer_type, baseType: NEXT)"),
        ("scope: !3", "!DICompositeType(tag: DW_TAG_structure_type, name: \"s\", scope: NEXT)"),
        (
            "scope: !3",
            "!DICompositeType(tag: DW_TAG_structure_type, line: LINE, \
             elements: !{!DIDerivedType(tag: DW_TAG_member, baseType: NEXT)})",
        ),
        ("scope: !10", "!DILexicalBlock(file: !1, line: 1, scope: NEXT)"),
        ("scope: !3, inlinedAt: !10", "!DILocation(line: 1, scope: !3, inlinedAt: NEXT)"),
    ];
    for (location, link) in chains {
        let node = |id: usize, next: &str| {
            format!("!{id} = {}\n", link.replace("NEXT", next).replace("LINE", &id.to_string()))
        };
        let nodes: String = (10..LAST_NODE).map(|id| node(id, &format!("!{}", id + 1))).collect();
        let end = if link.contains("Block") { "!3" } else { "null" };
        for last in [end, "!10"] {
            translate_with_each_set(&build_module_with_variable(location, &(node(LAST_NODE, last) + &nodes)))
                .context(link)?;
        }
    }
    Ok(())
}

#[test]
fn long_strings_and_lists_are_truncated() -> Result<()> {
    const MAX_STRING_BYTES: usize = 16_000;
    const MAX_LIST_LENGTH: usize = 32_000;
    let (name, entries) = (r"\FF".repeat(300_000), ["!11"; 70_000].join(", "));
    let expected_name = format!("OpString \"{}\"\n", "\u{fffd}".repeat(MAX_STRING_BYTES));
    for (tag, entry, instruction, fixed_operand_count, operands_per_entry) in [
        ("DW_TAG_enumeration_type", r#"!DIEnumerator(name: "a\00b", value: -1)"#, " DebugTypeEnum ", 8, 2),
        ("DW_TAG_structure_type", r#"!DIDerivedType(tag: DW_TAG_member, name: "a\00b")"#, " DebugTypeComposite ", 9, 1),
    ] {
        let nodes =
            format!("!10 = !DICompositeType(tag: {tag}, name: \"{name}\", elements: !{{{entries}}})\n!11 = {entry}");
        let ir = build_module_with_variable("scope: !3", &nodes);
        for set in SET_FLAGS {
            let listing = disassemble_spirv(&translate_ir(ir.as_bytes(), &[set])?)?;
            assert!(listing.contains(&expected_name), "{set}: the name of {tag} is not truncated");
            assert!(listing.contains("OpString \"a\"\n"), "{set}: the entry's name does not end at its NUL");
            let (_, operands) = listing.lines().find_map(|line| line.split_once(instruction)).context(instruction)?;
            assert_eq!(operands.split(' ').count(), fixed_operand_count + operands_per_entry * MAX_LIST_LENGTH);
        }
    }
    Ok(())
}

/// Compiles a C++ for OpenCL program in `programs/` with debug info, to IR text.
fn compile_program(name: &str, optimization_flag: &str) -> Result<Vec<u8>> {
    let mut clang = find_llvm_tool("clang")?;
    clang.args(["--target=spir64", "-cl-std=clc++2021", "-g", optimization_flag, "-S", "-emit-llvm", "-o", "-"]);
    run_command(clang.arg(format!("{}/programs/{name}", env!("CARGO_MANIFEST_DIR"))), &[])
}

#[test]
fn cpp_with_debug_info_runs_on_the_device() -> Result<()> {
    for optimization_flag in ["-O0", "-O2"] {
        let ir = compile_program("templates.clcpp", optimization_flag)?;
        for set in SET_FLAGS.into_iter().chain(["--spirv-debug-info-version=nonsemantic-shader-200"]) {
            let module = translate_ir(&ir, &[set])?;
            assert!(disassemble_spirv(&module)?.contains(" DebugTypeTemplateParameter "));
            let call = Call { args: vec![Input::Buffer(vec![0; 8])], ..Call::new("test", 0, &[]) };
            let outcome = execute_calls(Code::Spirv(module), vec![call]).context(set)?;
            assert_eq!(outcome.memory[0][0], [3, 10, 7, 6, 12, 9, 5, 14], "{optimization_flag} {set}");
        }
    }
    Ok(())
}

/// Returns the opcode of each instruction in the functions, other than debug instructions.
fn list_code_opcodes(module: &[u8]) -> Result<Vec<String>> {
    let (listing, opcode) = (disassemble_spirv(module)?, Regex::new(r"\bOp\w+")?);
    let code = listing.lines().skip_while(|line| !line.contains("OpFunction "));
    let opcodes = code.filter(|line| !line.contains("OpExtInst %void")).filter_map(|line| opcode.find(line));
    Ok(opcodes.map(|found| found.as_str().to_owned()).collect())
}

#[test]
fn debug_info_does_not_change_vulkan_code() -> Result<()> {
    for optimization_flag in ["-O0", "-O2"] {
        let ir = compile_program("templates.clcpp", optimization_flag)?;
        let (module, stripped) =
            (translate_ir(&ir, &[VULKAN_FLAG])?, translate_ir(&ir, &[VULKAN_FLAG, "--strip-debug"])?);
        assert_eq!(list_code_opcodes(&module)?, list_code_opcodes(&stripped)?, "{optimization_flag}");
    }
    Ok(())
}

/// Returns `NAME = VALUE [OPERATIONS]` for each `DebugValue` that has a value, and `NAME in memory [OPERATIONS]` for each
/// `DebugDeclare`. A value is a constant or the opcode that computes it.
fn describe_debug_records(listing: &str) -> Vec<String> {
    let split_definition = |line| str::split_once(line, " = ").map(|(id, rest)| (id, Vec::from_iter(rest.split(' '))));
    let definitions: HashMap<_, _> = listing.lines().filter_map(split_definition).collect();
    let describe_record = |(_, words): (_, Vec<&str>)| {
        let [_, _, _, op @ ("DebugValue" | "DebugDeclare"), variable, value, expression] = words[..] else {
            return None;
        };
        let name = definitions[definitions[variable][4]][1].trim_matches('"');
        let operations = definitions[expression][4..].iter().flat_map(|id| &definitions[id][4..]);
        let operations: Vec<_> = operations.map(|number| definitions[number][2]).collect();
        let location = match definitions[value][..] {
            ["OpUndef", ..] => return None,
            _ if op == "DebugDeclare" => "in memory".to_owned(),
            ["OpConstant", _, number] => format!("= {number}"),
            ref words => format!("= {}", words[0]),
        };
        Some(format!("{name} {location} [{}]", operations.join(" ")))
    };
    listing.lines().filter_map(split_definition).filter_map(describe_record).collect()
}

#[test]
fn unoptimized_variables_have_locations_on_vulkan() -> Result<()> {
    let source = "typedef struct { int first, second; } Pair;
        int multiply(Pair factors) { int product = factors.first * factors.second; return product; }
        kernel void test(global int *out, global int *in) {
            int table[4], other[4], *chosen = in[0] ? table : other;
            for (int index = 0; index < 4; index++) {
                Pair pair = {in[index], 7};
                chosen[index] = multiply(pair);
            }
            *out = chosen[in[1]];
        }";
    let module = translate_ir(&compile_opencl(LLVM, source, &["-O0", "-g"])?, &[VULKAN_FLAG])?;
    let records = describe_debug_records(&disassemble_spirv(&module)?);
    // Operation 9 is `Fragment`, with an offset and a size in bits.
    let expected_records = [
        "index = 0 []",
        "index = OpPhi []",
        "index = OpIAdd []",
        "pair = OpLoad [9 0 32]",
        "pair = 7 [9 32 32]",
        "factors = 7 [9 32 32]",
        "product = OpIMul []",
        // Operation 3 is `PlusUconst`: the two arrays share one variable.
        "table in memory []",
        "other in memory [3 16]",
        "out = OpBitcast []",
    ];
    for expected in expected_records {
        assert!(records.iter().any(|record| record == expected), "expected `{expected}` in {records:#?}");
    }
    Ok(())
}

/// OpenCL drivers embed this reader, and crash where it does.
#[test]
fn the_khronos_reader_accepts_cpp_debug_info() -> Result<()> {
    for name in ["templates.clcpp", "types.clcpp", "classes.clcpp"] {
        // This version of the reader rejects the `NoReadWrite` parameter attribute, which `types.clcpp` gets at -O2.
        for optimization_flag in if name == "types.clcpp" { &["-O0"][..] } else { &["-O0", "-O2"] } {
            let module = translate_ir(&compile_program(name, optimization_flag)?, &[])?;
            let directory = tempfile::tempdir()?;
            let path = directory.path().join("module.spv");
            fs::write(&path, module)?;
            let bitcode = run_command(find_tool("llvm-spirv-15")?.args(["-r", "-o", "-"]).arg(path), &[])
                .with_context(|| format!("{name} {optimization_flag}"))?;
            let ir = run_command(&mut find_llvm_tool("llvm-dis")?, &bitcode)?;
            // LLVM strips debug info that fails its verifier.
            assert!(String::from_utf8(ir)?.contains("!DILocalVariable("), "{name} {optimization_flag}");
        }
    }
    Ok(())
}

#[test]
fn excessive_string_decoding_is_rejected() {
    let (name, entries) = ("n".repeat(1 << 20), ["!11"; 1000].join(", "));
    let nodes = format!(
        "!10 = !DICompositeType(tag: DW_TAG_enumeration_type, elements: !{{{entries}}})
        !11 = !DIEnumerator(name: \"{name}\", value: 1)"
    );
    let error = translate_with_each_set(&build_module_with_variable("scope: !3", &nodes))
        .expect_err("a gigabyte of names was decoded");
    assert!(format!("{error:#}").contains("use --strip-debug"), "{error:#}");
}

/// Builds 600 functions that share types and an inlined function, with duplicate nodes that `llvm-as` merges.
fn build_many_functions(prefix: &str) -> Result<String> {
    let mut text = String::from("!4 = !DIBasicType(name: \"int\", size: 32, encoding: DW_ATE_signed)\n");
    for index in 0..600 {
        let (function, variable) = (10 + 2 * index, 11 + 2 * index);
        let location = format!("!DILocation(line: {index}, scope: !{function})");
        writeln!(
            text,
            r#"define i32 @{prefix}{index}(i32 %x) !dbg !{function} {{
              #dbg_value(i32 %x, !{variable}, !DIExpression(), {location})
              %a = mul i32 %x, {index}, !dbg !DILocation(line: 1, scope: !3, inlinedAt: {location})
              %b = add i32 %a, %x, !dbg !DILocation(line: 2, scope: !3, inlinedAt: {location})
              ret i32 %b, !dbg {location}
            }}
            !{function} = distinct !DISubprogram(name: "{prefix}{index}", file: !1, unit: !0, spFlags: DISPFlagDefinition)
            !{variable} = !DILocalVariable(name: "x", scope: !{function}, type: !DICompositeType(
              tag: DW_TAG_structure_type, name: "s{}", elements: !{{!DIDerivedType(tag: DW_TAG_member, baseType: !4)}}))"#,
            index % 50
        )?;
    }
    Ok(build_module(&text))
}

#[test]
fn output_is_independent_of_thread_count_and_input_format() -> Result<()> {
    let (first, second, directory) = (build_many_functions("a")?, build_many_functions("b")?, tempfile::tempdir()?);
    let link_modules = |first: &[u8], second: &[u8], set, threads| {
        let path = directory.path().join("second");
        fs::write(&path, second)?;
        translate_ir(first, &[&path.to_string_lossy(), set, threads])
    };
    for set in SET_FLAGS {
        let expected = link_modules(first.as_bytes(), second.as_bytes(), set, "-j1")?;
        let listing = disassemble_spirv(&expected)?;
        assert_eq!(listing.matches(" DebugTypeComposite ").count(), 50);
        assert_eq!(listing.matches(" DebugInlinedAt ").count(), 1200);
        assert!(expected == link_modules(first.as_bytes(), second.as_bytes(), set, "-j4")?, "{set}: threads");
        assert!(expected == link_modules(&assemble_ir(&first)?, &assemble_ir(&second)?, set, "-j3")?, "{set}: bitcode");
    }
    Ok(())
}

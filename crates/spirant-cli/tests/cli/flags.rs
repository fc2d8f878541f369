//! What each flag does.

use crate::support::*;
use spirv_tests::tools::{LLVM, assemble_spirv, compile_opencl, disassemble_spirv};

const INDIRECT: &str = "target triple = \"spirv64\"\ndefine void @f(ptr %f) {\n  call void %f()\n  ret void\n}";

#[test]
fn default_output_path_follows_the_input() {
    let directory = TestDirectory::new();
    let expected = directory.expect_success("spirant in.bc && cat in.spv");
    assert!(directory.disassemble_module("in.spv").contains("OpEntryPoint Kernel"));
    for line in
        ["spirant < in.bc", "cat in.ll | spirant -", "spirant -o - - < in.ll", "spirant in.bc -o /dev/stdout | cat"]
    {
        assert_eq!(directory.expect_success(line), expected, "{line}");
    }
    assert_eq!(directory.expect_success("cp in.bc ./-r && spirant -o -s -- -r && cat ./-s"), expected);
    directory.expect_error("spirant in.bc in.ll", "several inputs need -o");
    directory.expect_error("spirant - --library - < in.bc", "only once");
    directory.expect_error("echo nonsense | spirant", "<stdin>:1:");
    directory.expect_error("spirant absent.bc", "spirant: error: absent.bc: ");
}

#[test]
fn spirv_as_reads_the_assembly_back() {
    let directory = TestDirectory::new();
    let source = r#"kernel void test(global double *out) { printf("\"%f\"\\\n", sin(*out) * 1e-310 + INFINITY); }"#;
    directory.write_file("debug.bc", compile_opencl(LLVM, source, &["-O2", "-g"]).unwrap());
    let assembly = directory.expect_success("spirant -S debug.bc && cat debug.spvasm");
    for flag in ["--spirv-tools-dis", "-spirv-tools-dis", "-filetype=asm"] {
        assert_eq!(directory.expect_success(&format!("spirant debug.bc {flag} -o -")), assembly, "{flag}");
    }
    // spirv-as numbers ids in its own order, so both sides pass through it.
    let normalize = |assembly: &str| assemble_spirv(assembly, "1.6").unwrap();
    let direct = disassemble_spirv(&directory.expect_success("spirant debug.bc -o -")).unwrap();
    assert!(normalize(&decode_text(&assembly)) == normalize(&direct));
}

#[test]
fn extension_lists_apply_in_order() {
    let directory = TestDirectory::new();
    directory.write_file("indirect.ll", INDIRECT);
    let format_command =
        |lists: &str| format!("spirant indirect.ll -o - {}", lists.replace('%', "SPV_INTEL_function_pointers"));
    for lists in ["--spirv-ext=+%", "-spirv-ext=all", "--spirv-ext=-all,+%", "--spirv-ext=+% --spirv-ext=khr"] {
        assert!(
            decode_text(&directory.expect_success(&format_command(lists))).contains("SPV_INTEL_function_pointers"),
            "{lists}"
        );
    }
    for lists in ["", "--spirv-ext=khr", "--spirv-ext=+all,-%", "--spirv-ext=+% --spirv-ext -all"] {
        directory.expect_error(&format_command(lists), "--spirv-ext=+SPV_INTEL_function_pointers");
    }
    let warned = directory.run_script("spirant in.bc --spirv-ext=+SPV_INTEL_subgroup");
    let warning =
        "spirant: warning: there is no extension `SPV_INTEL_subgroup`; the nearest is `SPV_INTEL_subgroups`\n";
    assert_eq!((warned.status.code(), &*decode_text(&warned.stderr)), (Some(0), warning));
}

#[test]
fn flags_reach_the_translation() {
    let directory = TestDirectory::new();
    let source = "float helper(float); kernel void one(global float *x) { *x = helper(*x); } kernel void two(void) {}";
    directory.write_file("two.bc", compile_opencl(LLVM, source, &["-O2", "-g"]).unwrap());
    directory.write_file("helper.ll", "define float @helper(float %x) {\n  ret float %x\n}");
    directory.write_file("bare.ll", KERNEL.split_once('\n').unwrap().1);
    for (without, with, word, is_added) in [
        ("two.bc", "--entry one", "\"two\"\n", false),
        ("two.bc -mtriple=spirv64", "--library helper.ll", "\"helper\" Import", false),
        ("two.bc -mtriple=spirv64", "helper.ll", "\"helper\" Export", true),
        ("bare.ll --library helper.ll -mtriple=spirv64", "-mtriple=spirv32", "Physical32", true),
        ("in.bc", "--spirv-fp-contract=off", "ContractionOff", true),
    ] {
        let has_word = |flags| {
            decode_text(&directory.expect_success(&format!("spirant -S -o - {without} {flags}"))).contains(word)
        };
        assert_eq!((has_word(""), has_word(with)), (!is_added, is_added), "{with}");
    }
    directory.expect_error("spirant bare.ll", "-mtriple=spirv64");
}

#[test]
fn statistics_go_to_standard_error() {
    let directory = TestDirectory::new();
    let (module, plain) =
        (directory.expect_success("spirant < in.bc"), directory.run_script("spirant --stats - < in.bc"));
    assert_eq!(plain.stdout, module);
    let first_line = format!("1 functions, 2 instructions, {} bytes of SPIR-V 1.0\n", module.len());
    assert!(decode_text(&plain.stderr).starts_with(&first_line) && decode_text(&plain.stderr).contains("peak memory"));

    directory.write_file("quoted.ll", KERNEL.replace("@test", r#"@"a\22\0A\\b""#));
    let json: serde_json::Value =
        serde_json::from_slice(&directory.run_script("spirant quoted.ll -stats=json").stderr).unwrap();
    assert_eq!(json["output_bytes"], directory.read_file("quoted.spv").len());
    assert_eq!(json["largest_functions"][0]["name"], "a\"\n\\b");
    assert!(json["stages_ms"]["select"].as_f64() > Some(0.0) && json["peak_memory_bytes"].as_u64() > Some(1 << 20));
}

#[test]
fn help_is_short_and_completions_list_the_flags() {
    let directory = TestDirectory::new();
    let help = decode_text(&directory.expect_success("spirant --help"));
    assert!(help.lines().count() <= 45 && help.lines().all(|line| line.len() <= 120), "{help}");
    assert!(help.contains("Examples:") && help == decode_text(&directory.expect_success("spirant -help")));
    assert_eq!(
        decode_text(&directory.expect_success("spirant -version")),
        concat!("spirant ", env!("CARGO_PKG_VERSION"), "\n")
    );
    let complete = "eval \"$(spirant completions bash)\"; COMP_WORDS=(spirant --lib); COMP_CWORD=1
        _spirant spirant --lib spirant; echo \"${COMPREPLY[@]}\"";
    assert_eq!(decode_text(&directory.expect_success(complete)), "--library\n");
    for shell in ["zsh", "fish"] {
        assert!(
            decode_text(&directory.expect_success(&format!("spirant completions {shell}")))
                .contains("spirv-max-version")
        );
    }
}

#[test]
fn response_files_are_expanded() {
    let directory = TestDirectory::new();
    let expected = directory.expect_success("spirant in.bc -S -o -");
    directory.write_file("outer", "\u{feff}-o 'quoted name'\r\n@inner\r\n");
    directory.write_file("inner", "\"in\".bc\t-spirv-tools-dis");
    assert_eq!(directory.expect_success("spirant @outer && cat 'quoted name'"), expected);
    assert_eq!(directory.expect_success("cp in.bc @literal && spirant @literal -S -o -"), expected);
    directory.write_file("cycle", "@cycle @cycle");
    directory.write_file("unterminated", "'in.bc");
    directory.expect_error("spirant @cycle", "response file cycle: more than 4096 expansions");
    directory.expect_error("spirant @unterminated", "unterminated quote");
    directory.expect_error("spirant @absent", "@absent: ");
    directory.expect_error("spirant @inner -o inner", "would replace the input inner");
}

#[test]
fn reflection_describes_kernels_constants_and_imports() {
    let directory = TestDirectory::new();
    directory.write_file("reflect.ll", include_str!("reflect.ll"));
    let json = directory.expect_success("spirant reflect.ll --reflect -");
    directory.disassemble_module("reflect.spv");
    let actual: serde_json::Value = serde_json::from_slice(&json).unwrap();
    assert_eq!(actual, serde_json::from_str::<serde_json::Value>(include_str!("reflect.json")).unwrap(), "{actual:#}");
    assert_eq!(directory.expect_success("spirant reflect.ll -reflect=out.json && cat out.json"), json);

    // The loader derives the same signatures from the SPIR-V.
    let mut spirv = Vec::new();
    let input = spirant::Input::open(directory.get_path("reflect.ll")).unwrap();
    let report = spirant::Translator::default().translate(input, &mut spirv).unwrap();
    let get_signature = |kernel: &spirant::Kernel| {
        (kernel.name.clone(), kernel.arguments.iter().map(|argument| argument.param).collect::<Vec<_>>())
    };
    let module = spirant_run::Module::parse(&spirv).unwrap();
    assert_eq!(module.kernels(), report.kernels.iter().map(get_signature).collect::<Vec<_>>());

    directory
        .expect_error("spirant in.bc --reflect in.bc", "would replace the input in.bc; name another with --reflect");
    directory.expect_error("spirant in.bc --reflect in.spv", "-o and --reflect both write in.spv");
    directory.expect_error("spirant in.bc -o - --reflect -", "both write standard output");
    directory.expect_error("spirant in.bc --reflect absent/out.json", "absent/out.json");
}

#[test]
fn no_undefined_rejects_reachable_imports() {
    let directory = TestDirectory::new();
    directory.write_file("reflect.ll", include_str!("reflect.ll"));
    directory.expect_error("spirant reflect.ll --no-undefined", "--no-undefined: undefined symbols: @misspelt, @table");
    directory.expect_success("spirant reflect.ll --no-undefined --entry dynamic");
}

#[test]
fn errors_name_flags_and_not_library_options() {
    let directory = TestDirectory::new();
    let intrinsic = KERNEL.replace("  ret", "  call void @llvm.unknown()\n  ret") + "declare void @llvm.unknown()";
    directory.write_file("intrinsic.ll", intrinsic);
    directory.write_file("indirect.ll", INDIRECT);
    for (arguments, flag) in [
        ("intrinsic.ll", "--spirv-allow-unknown-intrinsics"),
        ("indirect.ll", "--spirv-ext=+SPV_INTEL_function_pointers"),
        ("in.bc -mtriple=x86_64", "-mtriple=spirv64"),
        ("in.bc --memory-limit=1K", "--memory-limit"),
    ] {
        let message = decode_text(&directory.run_script(&format!("spirant {arguments}")).stderr);
        assert!(message.contains(flag) && !message.contains("Options::"), "{message}");
    }
}

//! LLVM's linkage rules across inputs.

use crate::support::*;
use spirant::{ErrorKind, Translator};
use spirv_tests::tools::{assemble_ir, compile_opencl, disassemble_spirv, find_tool, run_command};

#[test]
fn internal_symbols_remain_distinct() {
    let format_helper = |number| {
        format!(
            "@data = private addrspace(1) global i32 {number}
            define internal i32 @helper() {{\n  %data = load i32, ptr addrspace(1) @data\n  ret i32 %data\n}}\n"
        )
    };
    let first = format_helper(1)
        + &format_declaration("second")
        + &format_declaration("third")
        + &format_calling_kernel(&["helper", "second", "third"]);
    let (second, third) = (
        format_helper(2) + &format_forwarder("second", "helper"),
        format_constant_function("", "helper", 3) + &format_forwarder("third", "helper"),
    );
    let linked = link(&[&first, &second, &third], &[]).unwrap();
    assert_eq!(linked.run(3, &[]), [1, 2, 3]);
    assert_eq!(linked.list_linkages(), ["helper Export", "second Export", "third Export"]);

    let hidden =
        link(&[&(format_declaration("helper") + &format_calling_kernel(&["helper"])), &format_helper(2)], &[]).unwrap();
    assert!(hidden.list_linkages().contains(&"helper Import".into()));
}

#[test]
fn linkage_resolution_matches_llvm_link() {
    let linkages = ["external", "weak", "weak_odr", "linkonce", "linkonce_odr", "available_externally"];
    let pairs =
        linkages.iter().flat_map(|a| linkages.map(|b| (*a, b))).filter(|&pair| pair != ("external", "external"));
    let (mut first, mut second, mut names) = (String::new(), String::new(), Vec::new());
    for (a, b) in pairs.filter(|&(a, b)| (a, b) != ("available_externally", "available_externally")) {
        // Both inputs call it, and must agree.
        let name = format!("{a}.{b}");
        first += &(format_constant_function(a, &name, 1) + &format_declaration(&format!("via.{name}")));
        second += &(format_constant_function(b, &name, 2) + &format_forwarder(&format!("via.{name}"), &name));
        names.extend([format!("via.{name}"), name]);
    }
    first += &format_calling_kernel(&names);
    let other = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&other, assemble_ir(std::str::from_utf8(&format_module(&second)).unwrap()).unwrap()).unwrap();
    let llvm_output =
        run_command(find_tool("llvm-link-22").unwrap().arg("-").arg(other.path()), &format_module(&first)).unwrap();
    let expected = link_with(&mut Translator::default(), &[llvm_output], &[]).unwrap().run(names.len(), &[]);
    assert!(expected.contains(&1) && expected.contains(&2));
    assert_eq!(link(&[&first, &second], &[]).unwrap().run(names.len(), &[]), expected);
}

#[test]
fn available_externally_is_used_but_not_exported() {
    let linked = link(
        &[
            &(format_declaration("f") + &format_calling_kernel(&["f"])),
            &format_constant_function("available_externally", "f", 5),
        ],
        &[],
    )
    .unwrap();
    assert_eq!((linked.run(1, &[]), linked.list_linkages()), (vec![5], vec![]));
}

#[test]
fn largest_common_variable_prevails() {
    let first = "
        @common = common addrspace(1) global [2 x i32] zeroinitializer
        @tentative = common addrspace(1) global i32 0
        @weak = weak addrspace(1) global i32 1
        @table = external addrspace(1) global [0 x i32]
        declare i32 @fill()\n"
        .to_owned()
        + &format_storing_kernel(&[
            "call i32 @fill()",
            "load i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @common, i64 1)",
            "load i32, ptr addrspace(1) @tentative",
            "load i32, ptr addrspace(1) @weak",
            "load i32, ptr addrspace(1) getelementptr ([0 x i32], ptr addrspace(1) @table, i64 0, i64 2)",
        ]);
    let second = "
        @common = common addrspace(1) global [77 x i32] zeroinitializer
        @tentative = addrspace(1) global i32 3
        @weak = addrspace(1) global i32 4
        @table = addrspace(1) global [3 x i32] [i32 0, i32 0, i32 5]
        define i32 @fill() {
          store i32 2, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @common, i64 1)
          ret i32 1
        }";
    for inputs in [[&*first, second], [second, &first]] {
        let linked = link(&inputs, &[]).unwrap();
        assert_eq!(linked.run(5, &[]), [1, 2, 3, 4, 5]);
        assert!(disassemble_spirv(&linked.spirv).unwrap().contains(" 77\n"));
    }
}

#[test]
fn aliases_resolve_across_inputs() {
    let first = format_declaration("other")
        + &format_declaration("overridden")
        + "@last = external addrspace(1) global i32\n"
        + &format_storing_kernel(&["call i32 @other()", "call i32 @overridden()", "load i32, ptr addrspace(1) @last"]);
    let second = format_constant_function("internal", "f", 1)
        + "@other = alias i32 (), ptr @f
        @overridden = weak alias i32 (), ptr @f
        @pair = addrspace(1) global [2 x i32] [i32 0, i32 3]
        @last = alias i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @pair, i64 1)";
    assert_eq!(
        link(&[&first, &second, &format_constant_function("", "overridden", 2)], &[]).unwrap().run(3, &[]),
        [1, 2, 3]
    );
}

#[test]
fn weak_reference_resolves_to_definition() {
    let first = "declare extern_weak i32 @f()\n".to_owned() + &format_calling_kernel(&["f"]);
    assert_eq!(link(&[&first, &format_constant_function("", "f", 8)], &[]).unwrap().run(1, &[]), [8]);
    assert_eq!(
        link(&[&first, &(format_declaration("f") + &format_forwarder("g", "f"))], &[]).unwrap().list_linkages(),
        ["f Import", "g Export"]
    );
}

#[test]
fn duplicates_and_mismatches_name_both_files() {
    let (function, variable) = (format_constant_function("", "f", 1), "@f = addrspace(1) global i32 0");
    let alias = format_constant_function("", "g", 1) + "@f = alias i32 (), ptr @g";
    let kernel = "define internal spir_kernel void @k() {\n  ret void\n}";
    for (first, second, message) in [
        (&*function, &*function, "@f is defined in both a and c"),
        (variable, variable, "@f is defined in both a and c"),
        (&function, &alias, "@f is defined in both a and c"),
        ("declare i64 @f()", &function, "a function of type `i64 ()` in a, but a function of type `i32 ()` in c"),
        ("declare i32 @f()", "declare i32 @f(i8)", "`i32 (i8)` in c, but a function of type `i32 ()` in a"),
        ("declare i32 @f()", variable, "in a, but a `i32` in address space 1 in c"),
        (
            "@f = external addrspace(2) global i32",
            variable,
            "address space 2 in a, but a `i32` in address space 1 in c",
        ),
        (kernel, kernel, "two kernels are named `k`"),
    ] {
        assert_fails(link(&[first, "", second], &[]), ErrorKind::Link, message);
    }
    let narrow = b"target triple = \"spirv32\"".to_vec();
    let mixed = link_with(&mut Translator::default(), &[format_module(""), narrow], &[]);
    assert_fails(mixed, ErrorKind::Link, "a has 64-bit pointers, but b has 32-bit ones");
}

#[test]
fn error_names_its_input_file() {
    let faulty = "define i32 @f() {\n  ret void\n}";
    let error = link(&[&(format_declaration("f") + &format_calling_kernel(&["f"])), faulty], &[]).err().unwrap();
    assert_eq!((error.place().file.as_deref(), error.place().symbol.as_deref()), (Some("b"), Some("f")));
}

#[test]
fn inputs_of_different_llvm_versions_link() {
    let shared = "typedef struct { char tag; long wide; int rest[2]; } Pair;
        int first(Pair pair); Pair second(global int *in); int third(local int *shared); extern constant int table[2];";
    let inputs = [
        (
            22,
            "kernel void test(global int *out, global int *in) {
            local int shared; shared = 100; *out = first(second(in)) + third(&shared) + get_global_size(0); }",
        ),
        (13, "int first(Pair pair) { return pair.wide + pair.rest[1] * get_global_size(0); }"),
        (15, "Pair second(global int *in) { return (Pair){0, abs(*in), {0, table[1]}}; }"),
        (19, "constant int table[2] = {0, 20}; int third(local int *shared) { return abs(*shared); }"),
    ];
    for flags in [&["-O0"][..], &["-O2", "-g"], &["-O2", "-S"]] {
        let inputs =
            inputs.map(|(version, source)| compile_opencl(version, &format!("{shared}\n{source}"), flags).unwrap());
        let linked = link_with(&mut Translator::default(), &inputs, &[]).unwrap();
        assert_eq!(linked.run(1, &[-3000_i32 as u32]), [3121], "{flags:?}");
    }
}

#[test]
fn constructors_of_all_inputs_are_kept() {
    let format_input = |name: &str| {
        format!(
            "@llvm.global_ctors = appending global [1 x {{i32, ptr, ptr}}]
              [{{i32, ptr, ptr}} {{i32 1, ptr @{name}, ptr null}}]
            define internal void @{name}() {{\n  ret void\n}}"
        )
    };
    for names in [["one", "two"], ["same", "same"]] {
        let linked = link(&[&format_input(names[0]), &format_input(names[1])], &[]).unwrap();
        assert_eq!(linked.list_linkages(), [""; 0]);
        // One entry point calls both, in order.
        let text = disassemble_spirv(&linked.spirv).unwrap();
        assert_eq!([" Initializer\n", "OpFunctionCall"].map(|pattern| text.matches(pattern).count()), [1, 2]);
    }
}

#[test]
fn entries_retain_only_reachable_symbols() {
    let first = format_declaration("used")
        + &format_calling_kernel(&["used"])
        + "define spir_kernel void @other() {\n  ret void\n}";
    // Nothing decodes the last function, or it would be rejected.
    let second = format_constant_function("", "used", 4)
        + "@data = addrspace(1) global i32 0\ndefine i32 @broken() {\n  ret void\n}";
    let (inputs, mut translator) = ([format_module(&first), format_module(&second)], Translator::default());
    translator.options.entries = vec!["test".into(), "test".into()];
    let linked = link_with(&mut translator, &inputs, &[]).unwrap();
    assert_eq!(
        (linked.list_kernel_names(), linked.report.stats.functions, linked.run(1, &[])),
        (vec!["test"], 2, vec![4])
    );
    assert!(!linked.list_linkages().contains(&"data Export".into()));

    translator.options.entries = vec!["used".into()];
    let message = "no kernel is named `used`; the kernels are: test, other";
    assert_fails(link_with(&mut translator, &inputs, &[]), ErrorKind::Link, message);
}

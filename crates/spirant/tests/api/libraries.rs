//! Linking against libraries.

use crate::support::*;
use spirant::{ErrorKind, Input, Library, Translator};
use spirv_tests::device::{Call, Code, execute_calls};
use spirv_tests::tools::{compile_opencl, validate_spirv};

#[test]
fn library_decodes_reachable_functions_and_exports_none() {
    let library = create_library(
        &(format_forwarder("outer", "inner")
            + &format_constant_function("internal", "inner", 6)
            + "@unused = addrspace(1) global i32 0
            define i32 @broken() {\n  nonsense\n}
            define spir_kernel void @kernel() {\n  ret void\n}"),
    );
    let linked = link(&[&(format_declaration("outer") + &format_calling_kernel(&["outer"]))], &[&library]).unwrap();
    assert_eq!(
        (linked.run(1, &[]), linked.list_linkages(), linked.list_kernel_names()),
        (vec![6], vec![], vec!["test"])
    );
    assert_eq!(linked.report.stats.functions, 3);
    assert_fails(
        link(&[&(format_declaration("broken") + &format_calling_kernel(&["broken"]))], &[&library]),
        ErrorKind::Malformed,
        "library:",
    );
}

#[test]
fn inputs_take_precedence_over_libraries() {
    let input = format_constant_function("weak", "own", 1) + &["both", "back", "next"].map(format_declaration).concat();
    let first = format_constant_function("", "own", 9)
        + &format_constant_function("weak", "both", 2)
        + &format_forwarder("back", "own");
    let first = create_library(&(first + &format_declaration("last") + &format_forwarder("next", "last")));
    let second = create_library(&(format_constant_function("", "both", 9) + &format_constant_function("", "last", 3)));
    let linked =
        link(&[&(input + &format_calling_kernel(&["own", "both", "back", "next"]))], &[&first, &second]).unwrap();
    assert_eq!(linked.run(4, &[]), [1, 2, 1, 3]);
}

#[test]
fn definition_overrides_builtin() {
    let kernel = "kernel void test(global float *out, global float *in) {
        out[get_global_id(0)] = pow(in[get_global_id(0)], 3.0f);
    }";
    let source = "__attribute__((overloadable, noinline)) float pow(float x, float y) { return fabs(x) + y; }";
    // With enough work-items to vectorize, Intel's runtime swaps a function for the builtin whose name it has.
    let call = Call { global: vec![64], local: vec![64], ..Call::new("test", 64, &[(-4f32).to_bits(); 64]) };
    for version in [14, 22] {
        let library = Library::new(Input::from_bytes(compile_opencl(version, source, &["-O2"]).unwrap())).unwrap();
        let linked =
            link_with(&mut Translator::default(), &[compile_opencl(19, kernel, &["-O2"]).unwrap()], &[&library])
                .unwrap();
        validate_spirv(&linked.spirv).unwrap();
        assert_eq!(
            execute_calls(Code::Spirv(linked.spirv), vec![call.clone()]).unwrap().memory[0][0],
            [7f32.to_bits(); 64]
        );
    }
}

#[test]
fn library_type_mismatch_fails_only_if_reachable() {
    let library = create_library(
        "declare i64 @hook()
        @data = external addrspace(2) global i32
        define i32 @conflicting(i8 %x) {\n  ret i32 9\n}
        define i32 @compatible() {\n  ret i32 2\n}
        define i32 @calls_hook() {\n  %wide = call i64 @hook()\n  %low = trunc i64 %wide to i32\n  ret i32 %low\n}
        define i32 @reads_data() {\n  %data = load i32, ptr addrspace(2) @data\n  ret i32 %data\n}",
    );
    let own = format_constant_function("", "hook", 0)
        + &format_constant_function("", "conflicting", 1)
        + "@data = addrspace(1) global i32 0\n";
    let link_caller = |name| {
        link(
            &[&(own.clone() + &format_declaration(name) + &format_calling_kernel(&["conflicting", name]))],
            &[&library],
        )
    };
    assert_eq!(link_caller("compatible").unwrap().run(2, &[]), [1, 2]);
    assert_fails(
        link_caller("calls_hook"),
        ErrorKind::Link,
        "`i64 ()` in library, but a function of type `i32 ()` in a",
    );
    assert_fails(link_caller("reads_data"), ErrorKind::Link, "space 2 in library, but a `i32` in address space 1 in a");
    assert_fails(
        link(&[&(format_declaration("conflicting") + &format_calling_kernel(&["conflicting"]))], &[&library]),
        ErrorKind::Link,
        "in library",
    );
}

#[test]
fn library_without_triple_uses_options_triple() {
    let mut translator = Translator::default();
    translator.options.triple = Some("spirv32".into());
    let library = Library::with_options(
        Input::from_bytes(format_constant_function("", "f", 1).into_bytes()),
        &translator.options,
    )
    .unwrap();
    let linked = link_with(
        &mut translator,
        &[(format_declaration("f") + &format_calling_kernel(&["f"])).into_bytes()],
        &[&library],
    )
    .unwrap();
    assert_eq!(linked.list_linkages(), [""; 0]);
}

//! Valid text.

use crate::{SAMPLE, index_text, read_and_print};
use spirant_ir::{FunctionFlags, GlobalId};
use spirant_read::{Source, read};

#[track_caller]
fn assert_same(text: &str, plain: &str) {
    assert_eq!(read_and_print(text), read_and_print(plain));
}

#[test]
fn the_sample_reads_as_recorded() {
    assert_eq!(read_and_print(SAMPLE), include_str!("sample.printed.ll"));
}

#[test]
fn line_ends_spacing_and_a_byte_order_mark_change_nothing() {
    let uncommented: Vec<_> = SAMPLE.lines().map(|line| line.split(';').next().unwrap()).collect();
    assert_same(&uncommented.join(" "), SAMPLE);
    assert_same(&uncommented.join("/* } \" ; */").replace(", ", "\t,\n"), SAMPLE);
    assert_same(&format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")), SAMPLE);
    assert_same(&SAMPLE.replace('\n', "\r"), SAMPLE);
}

#[test]
fn the_result_is_independent_of_window_boundaries() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let expected = read_and_print(SAMPLE);
    // The padding keeps the file on disk, and the shift moves the end of the first window through the text.
    let padding = format!("; {}\n", "x".repeat(300_000));
    for shift in (0..4096).step_by(23) {
        std::fs::write(&file, [&" ".repeat(shift), SAMPLE, &padding].concat()).unwrap();
        let input = read(Source::open(&file).unwrap(), None).unwrap();
        assert_eq!(spirant_ir::dump::format_module(&*input).unwrap(), expected, "shifted by {shift}");
    }
}

#[test]
fn value_numbers_may_have_gaps_or_be_omitted() {
    assert_same(
        "define i8 @7(i8, i8 %5) { add i8 %0, %5 br label %4000000000 4000000000: call i8 @7(i8 %7, i8 0) ret i8 %4000000001 }",
        "define i8 @0(i8 %0, i8 %1) { 2: %3 = add i8 %0, %1 br label %4 4: %5 = call i8 @0(i8 %3, i8 0) ret i8 %5 }",
    );
}

#[test]
fn typed_pointers_and_their_casts_disappear() {
    assert_same(
        "declare void @g(i8*)
         define void @f(i32* %p) { %q = bitcast i32* %p to i8* call void bitcast (void (i8*)* @g to void (i8*)*)(i8* %q) ret void }",
        "declare void @g(ptr) define void @f(ptr %p) { call void @g(ptr %p) ret void }",
    );
}

#[test]
fn byte_types_are_integers() {
    assert_same(
        "define i64 @f(ptr %p) { %b = bitcast ptr %p to b64 %i = bitcast b64 %b to i64 ret i64 %i }",
        "define i64 @f(ptr %p) { %b = ptrtoint ptr %p to i64 ret i64 %b }",
    );
}

#[test]
fn removed_constant_expressions_are_read() {
    let address = "i32 ptrtoint (ptr @g to i32)";
    for expression in [
        format!("select (i1 icmp eq ({address}, i32 0), i32 1, i32 2)"),
        format!("udiv exact ({address}, i32 3)"),
        format!("fptosi (float fneg (float uitofp ({address} to float)) to i32)"),
    ] {
        let text = read_and_print(format!("@g = global i32 {expression}"));
        assert!(text.contains(&expression), "{text}");
    }
}

#[test]
fn unknown_attributes_are_skipped() {
    assert_same(
        "declare newer(1) i8 @f(ptr newer newest(a: b) noalias) #0 prefalign(16)
         attributes #0 = { newer noinline newest(\")\") }",
        "declare i8 @f(ptr noalias) noinline",
    );
}

#[test]
fn memory_effects_become_flags() {
    for (effects, flags) in [
        ("none", FunctionFlags::READ_NONE),
        ("argmem: read", FunctionFlags::READ_ONLY),
        ("read, inaccessiblemem: write", FunctionFlags::empty()),
    ] {
        let text = format!("declare void @f() memory({effects})");
        assert_eq!(index_text(text.as_bytes()).unwrap().module().attributes_of(GlobalId::new(0)).flags, flags);
    }
}

#[test]
fn a_label_after_a_call_is_not_an_attribute() {
    for label in ["cold", "\"cold\""] {
        let error = crate::try_print(format!("define void @f() {{ call void @f() {label}: ret void }}")).unwrap_err();
        assert!(error.message().contains("no terminator"), "{error}");
    }
}

#[test]
fn default_alignment_of_nested_structs_takes_linear_time() {
    let types: String = (1..19).map(|n| format!("%s{n} = type {{ %s{0}, %s{0} }}\n", n - 1)).collect();
    let functions: String =
        (0..2000).map(|n| format!("define void @f{n}() {{ load %s18, ptr null ret void }}")).collect();
    // Without the cache this takes a billion steps. LLVM's default layout aligns i64 to 4 bytes.
    let text = read_and_print(format!("%s0 = type {{ i64 }}\n{types}{functions}"));
    assert_eq!(text.matches("ptr null, align 4").count(), 2000);
}

#[test]
fn elementwise_atomicrmw_keeps_its_flag() {
    let instruction = "atomicrmw volatile elementwise add ptr %p, <2 x i32> %v monotonic, align 8";
    assert!(
        read_and_print(format!("define void @f(ptr %p, <2 x i32> %v) {{ {instruction} ret void }}"))
            .contains(instruction)
    );
}

#[test]
fn fpbuiltin_error_bound_comes_from_the_call_or_the_declaration() {
    let text = r#"declare float @llvm.fpbuiltin.sin.f32(float) #0
        define void @f(float %x) {
          call float @llvm.fpbuiltin.sin.f32(float %x)
          call float @llvm.fpbuiltin.sin.f32(float %x) #1
          call float @llvm.fpbuiltin.sin.f32(float %x) "fpbuiltin-max-error"="0.5"
          ret void
        }
        attributes #0 = { "fpbuiltin-max-error"="4.0" }
        attributes #1 = { "fpbuiltin-max-error"="2.5" }"#;
    let (input, arena) = (index_text(text.as_bytes()).unwrap(), bumpalo::Bump::new());
    let mut pool = input.module().pool.overlay(Default::default());
    let body = input.create_reader().read_body(GlobalId::new(1), Default::default(), &mut pool, &arena).unwrap();
    assert_eq!([1, 2, 3, 4].map(|origin| body.metadata.max_error(origin)), [Some(4.0), Some(2.5), Some(0.5), None]);
}

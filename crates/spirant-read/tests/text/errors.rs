//! Error messages and their source positions.

use crate::try_print;
use spirant_ir::ErrorKind::{self, Invalid, Malformed, Unsupported};

/// `text` has `»` where the error is to point.
#[track_caller]
fn assert_rejected(text: &str, kind: ErrorKind, message: &str) {
    let (before, after) = text.split_once('»').unwrap();
    let error = try_print([before, after].concat()).unwrap_err();
    assert!(error.kind() == kind && error.message().contains(message), "{error:?}");
    let (source, line_start) = (error.place().source.as_ref().unwrap(), before.rsplit('\n').next().unwrap());
    let expected = (before.split('\n').count() as u64, line_start.chars().count() as u64 + 1, line_start);
    assert_eq!((source.line, source.column, &source.text[..source.mark]), expected, "{error}");
}

#[test]
fn a_misspelled_keyword_is_not_parsed_as_part_of_the_previous_entity() {
    for before in [
        "!0 = !{}",
        "!0 = distinct !DIFile(filename: \"a\", directory: \"b\")",
        "!named = !{}",
        "source_filename = \"a\"",
        "$\"a b\" = comdat any",
        "declare void @g()",
        "@g = global i8 0",
        "%t = type { i8 }",
        "attributes #0 = { nounwind }",
        "target triple = \"spir\"",
    ] {
        assert_rejected(&format!("{before}\n»defin void @f() {{ ret void }}"), Malformed, "`defin`");
    }
}

#[test]
fn module_level_errors_have_their_position() {
    for (text, kind, message) in [
        ("»defin void @f() { ret void }", Malformed, "expected a top-level entity"),
        ("define void @f() { ret void }\n»defin void @g()", Malformed, "found `defin`"),
        ("define »spir_kernal void @f() { ret void }", Malformed, "found `spir_kernal`"),
        ("define void @f() »{ ret void\ndefine void @g() { ret void }", Malformed, "unclosed `{`"),
        ("»\u{1b}[1mdefine", Malformed, "the control character 0x1b"),
        ("define void @f() { ret void }\n»}", Malformed, "unmatched `}`"),
        ("define void @f()\n»declare void @g()", Malformed, "the `{` of a function body"),
        ("@\"é\" = global [1 x i8] c»\"a", Malformed, "unterminated string"),
        ("@g = global i8 0 »/* a", Malformed, "unterminated comment"),
        ("@g = global i8 0\ndeclare void »@g()", Malformed, "@g is defined twice"),
        ("!0 = !{}\n»!0 = !{}", Malformed, "!0 is defined twice"),
        ("!a = !{»!3}", Malformed, "!3 is not defined"),
        ("@g = global ptr »@h", Malformed, "@h is not declared"),
        ("@g = global »%t zeroinitializer", Malformed, "type %t is not defined"),
        ("»%a = type { %b }\n%b = type [2 x %a]", Invalid, "%a contains itself"),
        ("@g = global [2 x i8] »[i8 1]", Invalid, "expected 2 members, found 1"),
        ("@g = global { i8 } { »i16 1 }", Invalid, "expected i8, found i16"),
        ("@g = global i8 0, align »3", Invalid, "not a power of two"),
    ] {
        assert_rejected(text, kind, message);
    }
}

#[test]
fn errors_in_bodies_have_their_position() {
    for (code, kind, message) in [
        ("»stroe i32 0, ptr %p", Malformed, "expected an instruction, found `stroe`"),
        ("%y = add i32 %x »1", Malformed, "expected `,`, found `1`"),
        ("%y = add »exact i32 %x, 1", Malformed, "flag `exact` is invalid"),
        ("%y = add i32 %x, »%z", Malformed, "%z is not defined"),
        ("%y = add i64 »%x, 1", Invalid, "expected i64, found i32"),
        ("%y = add i64 »%z, 1\n%z = add i32 %x, 1", Invalid, "expected i64, found i32"),
        ("br label »%x", Invalid, "expected label, found i32"),
        ("»%x = add i32 1, 1", Malformed, "%x is defined twice"),
        ("»%0 = add i32 1, 1", Malformed, "expected %1 or higher, found %0"),
        ("»%y = store i32 0, ptr %p", Malformed, "of type void cannot have a name"),
        ("%y = add i32 1, 1\n»next:", Malformed, "no terminator"),
        ("%y = »extractvalue { i8 } undef, 1", Invalid, "index 1 is out of range for { i8 }"),
        ("»indirectbr ptr %p, []", Unsupported, "computed goto"),
        ("%y = load »<vscale x 2 x i8>, ptr %p", Unsupported, "scalable vectors"),
        ("call void %p() [ »\"deopt\"() ]", Unsupported, "operand bundle \"deopt\""),
        ("»call void @llvm.nonesuch()", Unsupported, "nor a known intrinsic"),
    ] {
        assert_rejected(&format!("define void @f(ptr %p, i32 %x) {{\n\t{code}\n\tret void\n}}"), kind, message);
    }
}

#[test]
fn a_long_line_is_truncated_around_the_error() {
    let error = try_print(format!("@g = global{0}i8 oops{0}", " ".repeat(100_000))).unwrap_err();
    let source = error.place().source.as_ref().unwrap();
    assert!(
        source.column == 100_015 && source.text.len() <= 400 && source.text[source.mark..].starts_with("oops"),
        "{source:?}"
    );
}

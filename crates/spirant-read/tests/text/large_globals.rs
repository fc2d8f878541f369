//! Globals whose text is streamed must read as they do from one buffer.

use spirant_ir::{Constant, GlobalKind, Input, Result, Value};
use spirant_read::{Source, read};

/// Indexes `text` from a file, so that the reader has only a window on it.
fn index_file(text: &str) -> Result<Box<dyn Input + Send>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    read(Source::open(&file)?, None)
}

fn get_initializer(input: &dyn Input, index: usize) -> Value {
    let GlobalKind::Variable(variable) = input.module().globals[index].kind else { panic!("not a variable") };
    variable.initializer.unwrap()
}

fn escape_bytes(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b'\\' => "\\\\".into(),
        b' '..=b'~' if byte != b'"' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    bytes.iter().map(escape).collect()
}

fn format_floats(numbers: &[f32]) -> String {
    let elements: Vec<_> = numbers.iter().map(|&it| format!("float 0x{:016X}", f64::from(it).to_bits())).collect();
    format!("[{} x float] [{}]", numbers.len(), elements.join(", "))
}

#[test]
fn strings_and_number_lists_keep_their_bytes() {
    let mut random = fastrand::Rng::with_seed(1);
    let bytes: Vec<_> = (0..300_000).map(|_| random.u8(..)).collect();
    let floats: Vec<_> = (0..30_000).map(|_| random.f32()).collect();
    let (string, list) = (format!("[300000 x i8] c\"{}\"", escape_bytes(&bytes)), format_floats(&floats));
    let text = format!(
        "@string = constant {string}, align 8\n@list = constant {list}\n\
         @both = constant <{{ [300000 x i8], i32, [30000 x float] }}> <{{ {string}, /* ] }} */ i32 7, ; \"\n{list} }}>\n\
         @next = global i8 1"
    );
    let input = index_file(&text).unwrap();
    let (pool, [string, list, both, next]) =
        (&input.module().pool, [0, 1, 2, 3].map(|it| get_initializer(&*input, it)));
    let float_bytes: Vec<_> = floats.iter().flat_map(|it| it.to_le_bytes()).collect();
    assert!(pool.constant(string) == Some(Constant::Data(&bytes)));
    assert!(pool.constant(list) == Some(Constant::Data(&float_bytes)));
    let Some(Constant::Aggregate(&[first, second, third])) = pool.constant(both) else { panic!("not a struct") };
    assert_eq!((first, pool.as_bits(second), third, pool.as_bits(next)), (string, Some(7), list, Some(1)));
}

#[test]
fn lists_with_other_members_and_nested_arrays_are_read() {
    let row = format_floats(&[1.0, 2.0]);
    let text = format!(
        "@mixed = global [50001 x i32] [{}i32 undef]\n@rows = global [5000 x [2 x float]] [{}]\n@zeros = global [50000 x i32] [{}]",
        "i32 1, ".repeat(50_000),
        vec![row; 5000].join(", "),
        vec!["i32 0"; 50_000].join(", "),
    );
    let input = index_file(&text).unwrap();
    let [mixed, rows, zeros] = [0, 1, 2].map(|index| input.module().pool.constant(get_initializer(&*input, index)));
    assert!(matches!(mixed, Some(Constant::Aggregate(members)) if members.len() == 50_001));
    assert!(matches!(rows, Some(Constant::Aggregate(rows)) if *rows == [rows[0]; 5000]));
    assert_eq!(zeros, Some(Constant::Zero));
}

#[test]
fn errors_in_large_globals_are_reported() {
    let (string, list) = ("a".repeat(600_000), "i32 1, ".repeat(100_000));
    for (text, message) in [
        (format!("[600001 x i8] c\"{string}\""), "expected [600001 x i8], found [600000 x i8]"),
        (format!("[600000 x i8] c\"{string}"), "unclosed `\"`"),
        (format!("[100002 x i32] [{list}i32 1]"), "expected 100002 members, found 100001"),
        (format!("[100001 x i32] [{list}i64 1]"), "expected i32, found i64"),
        (format!("[100001 x i32] [{list}i32 1"), "unclosed `[`"),
        (format!("[100001 x i32] [{list}i32 1] typo"), "found `typo`"),
    ] {
        let error = index_file(&format!("@g = global {text}")).err().unwrap();
        assert!(error.message().contains(message) && error.place().source.is_some(), "{error}");
    }
}

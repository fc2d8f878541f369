//! The reader and the editor of existing binaries.

use spirant_emit::reader::{Binary, ReadError};
use spirant_emit::spirv::Op;
use spirant_emit::{BinaryEditor, EditedSection, Fault};

use crate::support::*;

fn build_example() -> Vec<u8> {
    let mut bytes = Vec::new();
    crate::by_hand::write_module(&mut bytes).unwrap();
    bytes
}

#[test]
fn both_byte_orders_give_the_same_words() {
    let little_endian = build_example();
    let big_endian: Vec<u8> = little_endian.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    let binary = Binary::parse(&little_endian).unwrap();
    assert!(Binary::has_magic_number(&big_endian));
    assert_eq!(Binary::parse(&big_endian).unwrap(), binary);
    let last = binary.instructions().last().unwrap();
    assert_eq!((last.opcode().op(), last.word_offset()), (Some(Op::FunctionEnd), binary.words().len() - 1));
}

#[test]
fn encoding_errors_give_expected_and_actual_values() {
    let bytes = build_example();
    let get_message = |bytes: &[u8]| Binary::parse(bytes).as_ref().map_err(ReadError::to_string).unwrap_err();
    assert_eq!(get_message(b"text"), "expected the magic number 0x07230203, found 0x74786574");
    assert_eq!(get_message(&bytes[..19]), "truncated header: expected 20 bytes, found 19");
    assert_eq!(get_message(&bytes[..21]), "module size: expected a multiple of 4 bytes, found 21");
    assert_eq!(get_message(&bytes[..24]), "truncated OpCapability at byte 20: expected 2 words, found 1");
    assert_eq!(
        get_message(&[&bytes[..20], &[0; 4]].concat()),
        "OpNop at byte 20: expected a word count of at least 1, found 0"
    );
}

#[test]
fn editor_appends_a_valid_kernel() -> Result<(), Fault> {
    let binary = Binary::parse(&build_example()).unwrap();
    let mut editor = BinaryEditor::new(&binary);
    let void = editor.intern_type(Op::TypeVoid, &[])?;
    assert!(void < binary.header().id_bound, "the existing type is not reused");
    let function_type = editor.intern_type(Op::TypeFunction, &[void])?;
    let [function, label] = [editor.allocate_id()?, editor.allocate_id()?];
    editor.add_entry_point(function, "added", &[])?;
    editor.append_instruction(EditedSection::Code, Op::Function, &[void, function, 0, function_type])?;
    editor.append_instruction(EditedSection::Code, Op::Label, &[label])?;
    editor.append_instruction(EditedSection::Code, Op::Return, &[])?;
    editor.append_instruction(EditedSection::Code, Op::FunctionEnd, &[])?;
    let bytes: Vec<u8> = editor.into_words().into_iter().flat_map(u32::to_le_bytes).collect();
    validate_binary(&bytes);
    assert_eq!(disassemble_binary(&bytes).matches("OpEntryPoint").count(), 2);
    Ok(())
}

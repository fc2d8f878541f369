//! Bitcode that the installed compilers do not write: that of LLVM 23 and later, and malformed files.

mod writer;

use spirant_ir::{ErrorKind, Result};
use spirant_read::Source;
use writer::Block;

type Records<'r> = &'r [(u64, &'r [u64])];

const CONSTANTS: u64 = 11;
const RET_VOID: (u64, &[u64]) = (10, &[]);

/// A module that defines `void @f(i32)`. Types 0 to 2 are `i32`, `void` and that of `@f`; `types` follow.
fn build_module(types: Records, globals: Block, body: Block) -> Vec<u8> {
    let types = Block::from_records(&[&[(7, &[32][..]), (2, &[]), (21, &[0, 1, 0])], types].concat());
    let head = Block::from_records(&[(1, &[2])]).write_block(17, types).write_record(8, &[0, 1, 2, 0, 0, 0, 0]);
    head.append_entries(globals).write_block(12, Block::from_records(&[(1, &[1])]).append_entries(body)).into_file()
}

/// A module with a variable `@g` of type `ty`, which is value 1 and is initialized to value 2.
fn build_variable_module(types: Records, ty: u64, constants: Records) -> Vec<u8> {
    let globals =
        Block::from_records(&[(7, &[1, 1, ty, 2, 3, 0, 0])]).write_block(CONSTANTS, Block::from_records(constants));
    build_module(types, globals, Block::from_records(&[RET_VOID]))
}

fn build_function_module(types: Records, body: Block) -> Vec<u8> {
    build_module(types, Block::default(), body)
}

fn read_and_print(file: &[u8]) -> Result<String> {
    spirant_ir::dump::format_module(&*spirant_read::read(Source::from_bytes(file), None)?)
}

#[track_caller]
fn assert_reads(file: &[u8], expected_text: &str) {
    let text = read_and_print(file).unwrap();
    assert!(text.contains(expected_text), "{text}");
}

#[track_caller]
fn assert_fails(file: &[u8], kind: ErrorKind, expected_text: &str) {
    let error = read_and_print(file).unwrap_err();
    assert!(error.kind() == kind && error.message().contains(expected_text), "{error:?}");
}

#[test]
fn llvm_23_has_byte_types_splats_and_flags_on_conversions() {
    let bytes: Records = &[(27, &[8]), (12, &[2, 3])];
    assert_reads(&build_variable_module(bytes, 3, &[(1, &[3]), (35, &[14])]), "global i8 7");
    assert_reads(&build_variable_module(bytes, 4, &[(1, &[4]), (35, &[14])]), "global <2 x i8> splat (i8 7)");
    assert_reads(
        &build_function_module(&[(3, &[])], Block::from_records(&[(3, &[1, 3, 5, 5]), RET_VOID])),
        "uitofp nneg nnan i32",
    );
}

#[test]
fn unknown_blocks_records_and_attributes_are_skipped() {
    let group = Block::from_records(&[(3, &[1, u32::MAX.into(), 0, 999, 1, 998, 5, 7, 92, 32, 0, 8, 0, 14])]);
    let globals = Block::from_records(&[(99, &[1, 2, 3])])
        .write_block(77, Block::from_records(&[(1, &[])]))
        .write_block(10, group);
    let body = Block::default().write_block(78, Block::default()).write_record(58, &[1, 7, 7]).write_record(10, &[]);
    assert_reads(&build_module(&[(99, &[1])], globals, body), "freeze i32");
}

#[test]
fn unknown_codes_are_reported_with_the_producer() {
    let instruction = build_function_module(&[], Block::from_records(&[(99, &[]), RET_VOID]));
    assert_fails(&instruction, ErrorKind::Unsupported, "instruction 1: unknown instruction code 99");
    assert_fails(&instruction, ErrorKind::Unsupported, "written by LLVM99");
    assert_fails(&build_variable_module(&[], 0, &[(99, &[])]), ErrorKind::Unsupported, "unknown constant code 99");
    assert_fails(&build_variable_module(&[(99, &[])], 3, &[(2, &[])]), ErrorKind::Unsupported, "unknown type code 99");
    assert_fails(&build_function_module(&[], Block::from_records(&[(51, &[])])), ErrorKind::Unsupported, "exception");
}

#[test]
fn an_unsupported_type_fails_only_where_it_is_used() {
    let scalable: Records = &[(12, &[4, 0, 1]), (21, &[0, 3])];
    let declaration = Block::from_records(&[(8, &[1, 1, 4, 0, 1, 0, 0])]);
    assert_reads(&build_module(scalable, declaration, Block::from_records(&[RET_VOID])), "ret void");
    let cast = Block::from_records(&[(3, &[1, 3, 11]), RET_VOID]);
    assert_fails(&build_function_module(scalable, cast), ErrorKind::Unsupported, "scalable vectors");
}

#[test]
fn types_and_constants_may_come_before_their_members() {
    let constants: Records = &[(1, &[3]), (7, &[3]), (1, &[4]), (7, &[4]), (1, &[0]), (4, &[10])];
    assert_reads(
        &build_variable_module(&[(18, &[0, 4]), (18, &[0, 0])], 3, constants),
        "{ { i32 } } { { i32 } { i32 5 } }",
    );
}

#[test]
fn cycles_are_rejected() {
    assert_fails(&build_variable_module(&[(11, &[1, 3])], 3, &[(2, &[])]), ErrorKind::Limit, "nesting in a type");
    assert_fails(
        &build_variable_module(&[], 0, &[(11, &[11, 0, 3]), (11, &[11, 0, 2])]),
        ErrorKind::Limit,
        "nesting in a constant",
    );
    assert!(read_and_print(&build_variable_module(&[], 0, &[(10, &[0, 2, 2])])).is_err());
}

#[test]
fn counts_and_ids_are_checked() {
    let assert_malformed = |body: Block, expected_text| {
        assert_fails(&build_function_module(&[], body), ErrorKind::Malformed, expected_text)
    };
    assert_malformed(
        Block::default().write_entry(3).write_vbr(2, 6).write_vbr(1 << 40, 6),
        "past the end of its block",
    );
    assert_malformed(
        Block::default().write_entry(1).write_vbr(11, 8).write_vbr(4, 4).write_fixed(u64::MAX, 64),
        "past the end of its block",
    );
    assert_malformed(Block::default().write_entry(9), "abbreviation 9");
    assert_malformed(Block::from_records(&[(11, &[1])]), "block 1 is not defined");
    assert_malformed(Block::from_records(&[RET_VOID, RET_VOID]), "expected 1 blocks, found 2");
    assert_malformed(Block::from_records(&[(58, &[1 << 31, 0]), RET_VOID]), "is not defined");
    assert_malformed(Block::from_records(&[(58, &[0, 50]), RET_VOID]), "type 50 is not defined");
    // An abbreviation for an array of fields with no bits.
    let array = Block::default()
        .write_entry(2)
        .write_vbr(3, 5)
        .write_fixed(1, 1)
        .write_vbr(2, 8)
        .write_fixed(0, 1)
        .write_fixed(3, 3);
    assert_malformed(array.write_fixed(0, 1).write_fixed(1, 3).write_vbr(0, 5), "nonzero width");
}

#[test]
fn small_input_cannot_request_a_large_allocation() {
    let group = Block::from_records(&[(3, &[1, 1 << 30, 0, 9])]);
    let attributes = Block::default().write_block(10, group).write_block(9, Block::from_records(&[(2, &[1])]));
    assert_fails(&build_module(&[], attributes, Block::from_records(&[RET_VOID])), ErrorKind::Malformed, "too large");
    let data: Records = &[(1, &[3]), (22, &[1, 2])];
    assert_fails(
        &build_variable_module(&[(11, &[1 << 40, 0])], 3, data),
        ErrorKind::Malformed,
        "expected 1099511627776 elements, found 2",
    );
}

#[test]
fn two_symbols_cannot_share_a_name() {
    let duplicate = Block::from_records(&[(8, &[0, 1, 2, 0, 1, 0, 0])]);
    assert_fails(
        &build_module(&[], duplicate, Block::from_records(&[RET_VOID])),
        ErrorKind::Invalid,
        "duplicate symbol name",
    );
}

#[test]
fn a_wrapper_and_padding_change_nothing() {
    let file = build_function_module(&[], Block::from_records(&[RET_VOID]));
    let encode_header = |offset| [0x0b17_c0de, 0, offset, file.len() as u32, 7].map(u32::to_le_bytes).concat();
    assert_eq!(
        read_and_print(&[&encode_header(20), &file, &[0xff; 13][..]].concat()).unwrap(),
        read_and_print(&file).unwrap()
    );
    assert_eq!(read_and_print(&[&file, &[0; 13][..]].concat()).unwrap(), read_and_print(&file).unwrap());
    assert_fails(&[encode_header(24), file.clone()].concat(), ErrorKind::Malformed, "wrapper");
}

#[test]
fn a_second_module_is_not_dropped() {
    assert_fails(
        &build_function_module(&[], Block::from_records(&[RET_VOID])).repeat(2),
        ErrorKind::Unsupported,
        "more than one module",
    );
}

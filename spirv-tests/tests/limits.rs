//! Input limits: the manual lists them, input within them translates on a small stack, and a short input that declares
//! a huge type needs little memory.

use std::{fs, thread};

use anyhow::Result;
use spirant::{ErrorKind, Options};
use spirant_ir::limits;
use spirv_tests::tools;

const STACK_BYTES: usize = 256 << 10;
const HUGE_ARRAY: &str = "[1000000000000 x i8]";

fn make_module(text: &str) -> String {
    format!("target triple = \"spir64\"\n{text}")
}

/// Translates on a small stack. Whatever expands past the memory limit fails as [`ErrorKind::Memory`].
fn translate_on_small_stack(ir: &[u8], mebibytes: usize) -> spirant::Result<Vec<u8>> {
    let mut options = Options::default();
    options.memory_limit = Some(mebibytes << 20);
    let small = thread::Builder::new().stack_size(STACK_BYTES);
    thread::scope(|scope| small.spawn_scoped(scope, || spirant::translate(ir, &options)).unwrap().join().unwrap())
}

/// Translates text and its bitcode.
fn assert_translates(text: &str) -> Result<()> {
    let text = make_module(text);
    let output = translate_on_small_stack(text.as_bytes(), 16)?;
    assert!(
        output == translate_on_small_stack(&tools::assemble_ir(&text)?, 16)?,
        "bitcode gives different output for {text}"
    );
    tools::validate_spirv(&output)
}

fn assert_exceeds_limit(ir: &[u8], mebibytes: usize, limit: limits::Limit) {
    let error = translate_on_small_stack(ir, mebibytes).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.message().contains(limit.description), "{error:?}");
}

fn nest_text(levels: u64, innermost: &str, wrap: impl Fn(&str) -> String) -> String {
    (0..levels).fold(innermost.to_owned(), |inner, _| wrap(&inner))
}

/// The types `%t0` to `%tN`, each of which holds the one before it twice.
fn make_doubling_types(levels: u32, leaf: &str) -> String {
    let level = |level| format!("%t{} = type {{ %t{level}, %t{level} }}\n", level + 1);
    format!("%t0 = type {{ {leaf} }}\n{}", (0..levels).map(level).collect::<String>())
}

#[test]
fn the_manual_lists_every_limit() -> Result<()> {
    use spirant_emit::limits::*;
    let manual = fs::read_to_string(tools::get_workspace_root().join("docs/limits.md"))?;
    let rows = |set_by: &str| -> Vec<(String, u64)> {
        let cells = manual.lines().map(|line| line.split('|').map(str::trim).collect::<Vec<_>>());
        let rows = cells.filter(|cells| cells.get(3) == Some(&set_by));
        rows.map(|cells| (cells[1].to_owned(), cells[2].replace(',', "").parse().unwrap())).collect()
    };
    let expected: Vec<_> = limits::ALL.iter().map(|limit| (limit.description.to_owned(), limit.max)).collect();
    assert_eq!(rows("spirant"), expected);
    let spirv_limits = [
        ID_BOUND as usize,
        INSTRUCTION_WORDS,
        STRING_CHARACTERS,
        STRUCT_MEMBERS,
        FUNCTION_PARAMETERS,
        INDEXES,
        GLOBAL_VARIABLES,
        LOCAL_VARIABLES,
    ];
    assert_eq!(rows("SPIR-V").iter().map(|row| row.1 as usize).collect::<Vec<_>>(), spirv_limits);
    Ok(())
}

#[test]
fn the_deepest_types_and_aggregates_work_on_a_small_stack() -> Result<()> {
    let nested = |levels, leaf: &str, number: &str| {
        let wrap = |(ty, value): (String, String), level| match level % 2 {
            0 => (format!("{{ {ty} }}"), format!("{{ {ty} {value} }}")),
            _ => (format!("[1 x {ty}]"), format!("[{ty} {value}]")),
        };
        let (ty, value) = (0..levels).fold((leaf.to_owned(), number.to_owned()), wrap);
        format!(
            "@x = addrspace(1) global i32 0
            @g = addrspace(1) global {ty} {value}
            define void @f(ptr %p, i1 %c, {ty} %given) {{
              %old = load {ty}, ptr %p
              %either = select i1 %c, {ty} %old, {ty} {value}
              store {ty} %either, ptr %p
              store {ty} %given, ptr addrspace(1) @g
              ret void
            }}"
        )
    };
    // One level is left for the function's type.
    let deepest = limits::TYPE_DEPTH.max - 1;
    for (leaf, number) in [("i32", "7"), ("i33", "7"), ("i1", "true"), ("ptr addrspace(1)", "@x")] {
        assert_translates(&nested(deepest, leaf, number))?;
    }
    assert_exceeds_limit(make_module(&nested(deepest + 2, "i32", "7")).as_bytes(), 16, limits::TYPE_DEPTH);
    Ok(())
}

#[test]
fn the_deepest_expressions_work_on_a_small_stack() -> Result<()> {
    let nested = |levels| {
        let address = "ptrtoint (ptr addrspace(1) @x to i64)";
        let sum = nest_text(levels, address, |inner| format!("add (i64 {inner}, i64 {address})"));
        format!(
            "@x = addrspace(1) global i32 0\n@g = addrspace(1) global i64 {sum}\ndefine i64 @f() {{ ret i64 {sum} }}"
        )
    };
    assert_translates(&nested(limits::CONSTANT_DEPTH.max - 1))?;
    assert_exceeds_limit(make_module(&nested(limits::CONSTANT_DEPTH.max + 1)).as_bytes(), 16, limits::CONSTANT_DEPTH);
    Ok(())
}

#[test]
fn the_deepest_metadata_works_on_a_small_stack() -> Result<()> {
    let nested = |levels| {
        let hints = nest_text(levels, "i32 1", |inner| format!("!{{{inner}}}"));
        format!("define spir_kernel void @k() !work_group_size_hint {hints} {{ ret void }}")
    };
    assert_translates(&nested(limits::METADATA_DEPTH.max))?;
    assert_exceeds_limit(make_module(&nested(limits::METADATA_DEPTH.max + 1)).as_bytes(), 16, limits::METADATA_DEPTH);
    Ok(())
}

#[test]
fn huge_zero_arrays_and_transfers_are_not_expanded() -> Result<()> {
    assert_translates(&format!(
        "@zeros = addrspace(1) global {HUGE_ARRAY} zeroinitializer
        @table = addrspace(2) constant {{ i32, {HUGE_ARRAY} }} {{ i32 1, {HUGE_ARRAY} undef }}
        define void @f(ptr %p, ptr %q, i1 %c) {{
          %all = load {HUGE_ARRAY}, ptr %p
          %either = select i1 %c, {HUGE_ARRAY} %all, {HUGE_ARRAY} zeroinitializer
          store {HUGE_ARRAY} %either, ptr %q
          call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 1000000000000, i1 false)
          call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 1000000000000, i1 false)
          ret void
        }}"
    ))?;
    let variables: String = (0..300).map(|index| format!("@g{index} = addrspace(1) global %t18 undef\n")).collect();
    assert_translates(&(make_doubling_types(18, "i33") + &variables))
}

#[test]
fn rejects_oversized_types_before_expansion() {
    let copy =
        |ty: &str| format!("define void @f(ptr %p) {{\n%v = load {ty}, ptr %p\nstore {ty} %v, ptr %p\nret void }}");
    for (text, limit) in [
        (copy("i8388607"), limits::INT_WIDTH),
        (copy("<4000000000 x i8>"), limits::VECTOR_LANES),
        (copy("ptr addrspace(16777215)"), limits::ADDRESS_SPACE),
        (copy(&format!("[1000000 x {HUGE_ARRAY}]")), limits::TYPE_BYTES),
        (copy("[1000000000 x i33]"), limits::EXPANSION),
        (copy("<4096 x i4096>"), limits::EXPANSION),
        (make_doubling_types(60, "i8") + &copy("%t60"), limits::TYPE_NODES),
    ] {
        assert_exceeds_limit(make_module(&text).as_bytes(), 16, limit);
    }
}

#[test]
fn a_short_function_cannot_grow_without_bound() {
    let step = |index| format!("%v{} = mul i4096 %v{index}, %v0\n", index + 1);
    let text = format!("define i4096 @f(i4096 %v0) {{\n{}ret i4096 %v300 }}", (0..300).map(step).collect::<String>());
    assert_exceeds_limit(make_module(&text).as_bytes(), 512, limits::GROWTH);
}

#[test]
fn bitcode_cannot_repeat_a_constant_without_bound() -> Result<()> {
    let row = format!("[60000 x i8] c\"{}\"", "x".repeat(60_000));
    let text: String = (0..300).map(|index| format!("@g{index} = addrspace(1) global {row}\n")).collect();
    assert_exceeds_limit(&tools::assemble_ir(&make_module(&text))?, 16, limits::REPEATED_NODES);
    Ok(())
}

#[test]
fn shared_bitcode_constants_are_visited_once() -> Result<()> {
    const LEVELS: u32 = 15;
    for leaf in ["7, i32 8", "undef, i32 poison", "0, i32 undef"] {
        let double = |inner, level| format!("%t{level} {{ {inner}, {inner} }}");
        let constant = (1..=LEVELS).fold(format!("%t0 {{ i32 {leaf} }}"), double);
        let function = format!("define void @f(ptr %p) {{\nstore {constant}, ptr %p\nret void }}");
        let text = make_module(&(make_doubling_types(LEVELS, "i32, i32") + &function));
        let (bitcode, mut output) = (tools::assemble_ir(&text)?, Vec::new());
        let report = spirant::Translator::default().translate(spirant::Input::from_bytes(bitcode), &mut output)?;
        assert!(report.stats.arena_bytes < 1 << LEVELS, "{} bytes", report.stats.arena_bytes);
        assert!(output == translate_on_small_stack(text.as_bytes(), 64)?, "text gives different output");
    }
    Ok(())
}

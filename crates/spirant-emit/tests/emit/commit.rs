//! The three-step commit, deferred symbols, and literals in the id range.

use std::assert_matches;

use spirant_emit::reader::{Binary, decode_string};
use spirant_emit::spirv::{AddressingModel, Op};
use spirant_emit::{Allowed, Fault, Fragment, ModuleBuilder, Section, Word};

use crate::support::*;

/// Builds a fragment with enough code to get a file extent.
fn build_large_fragment(index: u32) -> Fragment {
    let mut fragment = Fragment::new(Allowed::default());
    let id = fragment.symbol(index);
    emit_name(&mut fragment, id, &"n".repeat(1000 * index as usize));
    define_function(&mut fragment, id, &[], |f, _| {
        let word = declare_int(f, 32);
        let operand = declare_constant(f, word, &[index % 3]);
        (0..5000).fold(operand, |sum, _| f.value(Op::IAdd, word, &[sum, operand]));
    });
    fragment
}

fn finish_module(module: &mut ModuleBuilder) -> Result<Vec<u8>, Fault> {
    let mut binary = Vec::new();
    module.finish(&mut binary).map(|_| binary)
}

fn create_spilling_builder() -> ModuleBuilder {
    ModuleBuilder::new(Allowed::default(), AddressingModel::Physical64, 4096)
}

#[test]
fn fragments_write_their_output_in_any_order() {
    let mut sequential = create_builder(Allowed::default());
    (0..20).for_each(|index| sequential.commit(&mut build_large_fragment(index)).unwrap());
    let expected = finish_module(&mut sequential).unwrap();
    validate_binary(&expected);

    let (mut module, mut fragments) = (create_spilling_builder(), Vec::from_iter((0..20).map(build_large_fragment)));
    for fragment in &mut fragments {
        fragment.prepare_commit();
        assert_eq!(module.assign_ids(fragment).unwrap(), None);
        assert!(fragment.has_pending_output());
    }
    std::thread::scope(|scope| {
        fragments.iter_mut().rev().for_each(|fragment| _ = scope.spawn(|| fragment.write_output().unwrap()));
    });
    assert!(finish_module(&mut module).unwrap() == expected);
}

#[test]
fn duplicate_declarations_are_counted() {
    let mut module = create_builder(Allowed::default());
    module.commit(&mut build_large_fragment(0)).unwrap();
    assert_eq!(module.duplicate_declaration_words(), 0);
    module.commit(&mut build_large_fragment(1)).unwrap();
    // `OpTypeVoid`, `OpTypeFunction` and `OpTypeInt` recur, and the constant differs.
    assert_eq!(module.duplicate_declaration_words(), 2 + 3 + 4);
}

#[test]
fn incomplete_commit_is_a_fault() {
    let mut module = create_spilling_builder();
    module.assign_ids(&mut build_large_fragment(0)).unwrap();
    assert_matches!(finish_module(&mut module), Err(Fault::Closed));

    let mut fragment = build_large_fragment(0);
    fragment.prepare_commit();
    emit_instruction(&mut fragment, Section::Code, Op::Nop, &[], &[]);
    assert_matches!(create_spilling_builder().commit(&mut fragment), Err(Fault::Closed));
}

#[test]
fn deferred_symbol_is_resolved_at_its_first_use() {
    let (mut module, mut fragment) = (create_builder(Allowed::default()), Fragment::new(Allowed::default()));
    let [_unused, deferred] = [7, 8].map(|token| fragment.create_deferred_symbol(token));
    let word = declare_int(&mut fragment, 32);
    fragment.mark_used(word);
    emit_name(&mut fragment, deferred, "deferred");
    assert_eq!(module.assign_ids(&mut fragment).unwrap(), Some(8));

    let mut definition = Fragment::new(Allowed::default());
    let string = definition.debug_symbol(3);
    definition.inst(Section::Strings, Op::String, |o| _ = o.id(string).string("text"));
    module.commit(&mut definition).unwrap();
    fragment.resolve_deferred_symbol(3);
    module.commit(&mut fragment).unwrap();
    let text = disassemble_binary(&finish_module(&mut module).unwrap());
    assert!(
        ["%1 = OpTypeInt 32 0", "%2 = OpString \"text\"", "OpName %2"].iter().all(|line| text.contains(line)),
        "{text}"
    );
}

#[test]
fn resumed_instructions_are_numbered_at_the_saved_position() {
    let (binary, _) = build_module(Allowed::default(), |f| {
        let [first, second, third] = [f.id(), f.id(), f.id()];
        emit_name(f, first, "first");
        let moment = f.moment();
        emit_name(f, third, "third");
        f.resume_at(moment);
        emit_name(f, second, "second");
    })
    .unwrap();
    let text = disassemble_binary(&binary);
    let names: Vec<_> = text.lines().filter_map(|line| line.trim().strip_prefix("OpName ")).collect();
    assert_eq!(names, ["%1 \"first\"", "%2 \"second\"", "%3 \"third\""]);
}

#[test]
fn read_ahead_gives_the_same_bytes_and_reports_a_failed_write() {
    let build_large_module = |allows_read_ahead: bool| {
        let mut module = create_spilling_builder();
        if allows_read_ahead {
            module.allow_read_ahead();
        }
        (0..40).for_each(|index| module.commit(&mut build_large_fragment(index)).unwrap());
        module
    };
    let expected = finish_module(&mut build_large_module(false)).unwrap();
    assert!(expected.len() > 9 << 19, "expected enough output for a second thread, found {} bytes", expected.len());
    assert!(finish_module(&mut build_large_module(true)).unwrap() == expected);
    let short_output = &mut vec![0; 1 << 20][..];
    assert_matches!(build_large_module(true).finish(&mut &mut *short_output), Err(Fault::Io { .. }));
}

/// Ids are encoded as words near 0xa400_0000 until the commit.
#[test]
fn literals_in_the_id_range_are_unchanged() {
    let literals = Vec::from_iter((0xa3ff_fff0..0xa400_0010).chain([0xa000_0000, 0xa7ff_ffff]));
    // Every word of this string has 0xa4 as its high byte.
    let text = "ää".repeat(10);
    // An instruction of this length has its first word in the id range.
    let long_operands = vec![0xa400_0001; 0xa400 - 3];
    let (bytes, _) = build_module(Allowed::default(), |f| {
        let word = declare_int(f, 32);
        for &literal in &literals {
            let (constant, result) = (declare_constant(f, word, &[literal]), f.id());
            f.code(Op::CompositeExtract, [word, result, constant], [literal]);
            let (mark, [ty, operand]) = (f.mark(), [word, constant].map(Word::Id));
            let [appended, inserted, mixed] = [(); 3].map(|()| [ty, Word::Id(f.id()), operand, Word::Literal(literal)]);
            f.append_short(Op::CompositeExtract, appended);
            f.insert_short(mark, Op::CompositeExtract, inserted);
            f.inst(Section::Code, Op::CompositeExtract, |o| _ = o.mixed(&mixed));
        }
        let long_constant = declare_constant(f, word, &long_operands);
        emit_name(f, long_constant, &text);
    })
    .unwrap();
    let binary = Binary::parse(&bytes).unwrap();
    let collect_operands = |op: Op, first_index: usize| {
        let instructions = binary.instructions().filter(|instruction| instruction.opcode() == op.into());
        Vec::from_iter(instructions.flat_map(|instruction| instruction.operands()[first_index..].to_vec()))
    };
    assert_eq!(collect_operands(Op::CompositeExtract, 3), Vec::from_iter(literals.iter().flat_map(|&it| [it; 4])));
    assert!(collect_operands(Op::Constant, 2) == [literals, long_operands].concat());
    assert_eq!(decode_string(&collect_operands(Op::Name, 1)), text);
}

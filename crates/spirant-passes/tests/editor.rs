//! The body editor of `spirant-ir`, on parsed IR.

use bumpalo::Bump;
use spirant_ir::edit::Editor;
use spirant_ir::{BlockId, Body, GlobalId, Op, ReadOptions, Tables, Ty, Value, print, verify};
use spirant_read::Source;

/// Edits the first function of `ir`, verifies the result and compares it with `expected`. `edit` gets every body.
fn check_edit(ir: &str, edit: impl FnOnce(&mut Editor, &[Body]), expected: &str) {
    let input = spirant_read::read(Source::from_bytes(ir.as_bytes()), None).unwrap();
    let (module, arena, mut reader) = (input.module(), Bump::new(), input.create_reader());
    let mut pool = module.pool.overlay(Tables::default());
    let read_body = |index| reader.read_body(GlobalId::new(index), ReadOptions::default(), &mut pool, &arena).unwrap();
    let bodies: Vec<_> = (0..module.globals.len()).map(read_body).collect();
    let mut editor = Editor::new(&bodies[0], &mut pool, &arena);
    edit(&mut editor, &bodies);
    let body = editor.finish();
    verify::rewritten_body(module, &pool, &body, &arena).unwrap();
    let (actual, split_tokens) = (print::function(module, &pool, &body), str::split_whitespace);
    assert!(split_tokens(&actual).eq(split_tokens(expected)), "{actual}");
}

#[test]
fn aliases_resolve_through_chains_and_into_new_instructions() {
    let ir = "define i32 @f(i32 %0) { %2 = add i32 %0, 1  %3 = add i32 %2, 2  %4 = add i32 %3, 3  ret i32 %4 }";
    let edit = |editor: &mut Editor, _: &[Body]| {
        let [first, second, third, ret] = [1, 2, 3, 4].map(Value::inst);
        let factor = editor.append_parameter(Ty::I32);
        let product = editor.insert_before(ret, |b| b.mul(third, factor));
        editor.set_operands(ret, &[product]);
        editor.replace_instruction(third, second);
        editor.replace_instruction(second, first);
        assert_eq!((editor.resolve_alias(third), editor.containing_block(third)), (first, None));
    };
    check_edit(ir, edit, "define i32 @f(i32 %0, i32 %1) { 2: %3 = add i32 %0, 1 %4 = mul i32 %3, %1 ret i32 %4 }");
}

#[test]
fn a_call_is_inlined_by_splitting_its_block_and_cloning_the_callee() {
    let ir = "define i32 @f(i1 %0) {
                %2 = call i32 @g(i1 %0)  br label %3
              3: %4 = phi i32 [ %2, %1 ]  ret i32 %4 }
              define i32 @g(i1 %0) {
                br label %2
              2: %3 = phi i32 [ 0, %1 ], [ %4, %2 ]  %4 = add i32 %3, 1  br i1 %0, label %2, label %5
              5: ret i32 %4 }";
    let edit = |editor: &mut Editor, bodies: &[Body]| {
        let call = editor.block_insts(BlockId::ENTRY).next().unwrap();
        let inst = editor.inst(call);
        assert!(matches!(inst.op, Op::Call { .. }));
        let continuation = editor.split_block(call);
        let clone = editor.clone_body(&bodies[1], &inst.args[1..], inst.origin, |operand| operand);
        editor.append_to_block(BlockId::ENTRY, inst.origin, |b| b.br(clone.entry));
        let ret = clone.returns[0];
        editor.replace_instruction(call, editor.inst(ret).args[0]);
        editor.insert_before(ret, |b| b.br(continuation));
        editor.remove_instruction(ret);
    };
    let expected = "define i32 @f(i1 %0) {
        1: br label %5
        2: %3 = phi i32 [ %8, %4 ] ret i32 %3
        4: br label %2
        5: br label %6
        6: %7 = phi i32 [ 0, %5 ], [ %8, %6 ] %8 = add i32 %7, 1 br i1 %0, label %6, label %9
        9: br label %4 }";
    check_edit(ir, edit, expected);
}

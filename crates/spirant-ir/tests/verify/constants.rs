//! Constants that are cyclic, dangling, deep, or exponentially large when expanded.

use crate::{add_global, assert_rejected, build_return, create_module, run_on_small_stack, verify_body, with_body};
use spirant_ir::{BinOp, Builder, Constant, Flags, GlobalId, GlobalKind, Op, Pool, Ty, Value, limits, print, verify};

fn add_sum(pool: &mut Pool, lhs: Value, rhs: Value) -> Value {
    pool.add(Ty::I32, Constant::Expr { op: Op::Binary(BinOp::Add), flags: Flags::empty(), args: &[lhs, rhs] })
}

/// A constant whose tree has `2^levels` times as many leaves as that of `leaf`.
fn add_doubling_tree(pool: &mut Pool, leaf: Value, levels: u32) -> Value {
    (0..levels).fold(leaf, |half, _| add_sum(pool, half, half))
}

#[test]
fn depth_is_limited_in_either_order_of_definition() {
    run_on_small_stack(|| {
        let max_depth = limits::CONSTANT_DEPTH.max as usize;
        for (depth, forward) in [max_depth, max_depth + 1, 100_000].into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            let mut module = create_module();
            let one = module.pool.bits(Ty::I32, 1);
            for index in 1..=depth {
                let inner = if forward { (index + 1) % (depth + 1) } else { index - 1 };
                add_sum(&mut module.pool, Value::module_constant(inner), one);
            }
            match depth == max_depth {
                true => verify::module(&module).unwrap(),
                false => assert_rejected(verify::module(&module), limits::CONSTANT_DEPTH.description),
            }
        }
    });
}

#[test]
fn a_body_cannot_multiply_a_constant_of_the_module_past_the_limit() {
    let mut module = create_module();
    let one = module.pool.bits(Ty::I32, 1);
    let large = add_doubling_tree(&mut module.pool, one, limits::CONSTANT_NODES.max.ilog2() - 1);
    verify::module(&module).unwrap();
    let verify_tree = |levels| {
        verify_body(&module, |builder| {
            add_doubling_tree(builder.pool, large, levels);
            build_return(builder);
        })
    };
    verify_tree(1).unwrap();
    assert_rejected(verify_tree(2), limits::CONSTANT_NODES.description);
}

#[test]
fn a_cycle_is_reported_at_its_user_and_printed_truncated() {
    run_on_small_stack(|| {
        let module = create_module();
        let build = |builder: &mut Builder| {
            let cycle = add_sum(builder.pool, Value::local_constant(0), Value::local_constant(0));
            builder.origin = 1;
            builder.add(cycle, cycle);
            build_return(builder);
        };
        assert_rejected(verify_body(&module, build), "cyclic constant or alias");
        assert_eq!(verify_body(&module, build).unwrap_err().place().origin, Some(1));
        let text = with_body(&module, build, |pool, body| print::instruction(&module, pool, body, 1));
        assert!(text.starts_with("%2 = add i32 add (i32 add (") && text.ends_with("...") && text.len() < 250, "{text}");
    });
}

#[test]
fn aliases_cannot_form_a_cycle() {
    let mut module = create_module();
    for (name, target) in [("a", 2), ("b", 1)] {
        let target = module.pool.add(Ty::ptr(0), Constant::Global(GlobalId::new(target)));
        add_global(&mut module, name, Ty::I8, GlobalKind::Alias(target));
    }
    assert_rejected(verify::module(&module), "cyclic constant or alias");
}

#[test]
fn malformed_constants_are_rejected() {
    let (pair, number) = (Ty::I32.with_lanes(2), Value::module_constant(0));
    let load = Op::Load { align: spirant_ir::Align::ONE, atomic: None };
    for (ty, constant, message) in [
        (pair, Constant::Splat(Value::module_constant(9)), "expected a constant"),
        (pair, Constant::Splat(Value::local_constant(0)), "expected a constant"),
        (pair, Constant::Splat(Value::inst(0)), "expected a constant"),
        (Ty::I32, Constant::Splat(number), "splat: expected a vector, found i32"),
        (Ty::I8.with_lanes(2), Constant::Splat(number), "expected i8, found i32"),
        (pair, Constant::Aggregate(&[number]), "expected 2 members, found 1"),
        (Ty::I8.with_lanes(1), Constant::Aggregate(&[number]), "member 1 of a constant: expected i8, found i32"),
        (pair, Constant::Data(&[0; 7]), "expected 8 bytes, found 7"),
        (pair, Constant::Data(&[0; 12]), "expected 8 bytes, found 12"),
        (Ty::I1.with_lanes(8), Constant::Data(&[0]), "found <8 x i1>"),
        (Ty::ptr(0), Constant::Bits(1), "expected an integer or a float"),
        (Ty::LABEL, Constant::Undef, "found label"),
        (Ty::ptr(0), Constant::Global(GlobalId::new(1)), "does not exist"),
        (Ty::ptr(1), Constant::Global(GlobalId::new(0)), "@f: expected ptr, found ptr addrspace(1)"),
        (Ty::I32, Constant::Expr { op: load, flags: Flags::empty(), args: &[number] }, "cannot be a constant"),
        (Ty::I32, Constant::Expr { op: Op::Select, flags: Flags::empty(), args: &[] }, "invalid operand count 0"),
    ] {
        let mut module = create_module();
        module.pool.bits(Ty::I32, 1);
        module.pool.add(ty, constant);
        assert_rejected(verify::module(&module), message);
    }
}

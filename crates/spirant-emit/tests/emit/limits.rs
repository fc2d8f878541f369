//! SPIR-V's universal limits: the maximum is accepted, and one more is a fault.

use std::assert_matches;

use spirant_emit::spirv::{Op, StorageClass};
use spirant_emit::{Allowed, Fault, Fragment, Section, limits};

use crate::support::*;

fn assert_limit(limit: usize, message: &str, write: impl Fn(&mut Fragment, usize)) {
    build_module(Allowed::default(), |f| write(f, limit)).unwrap();
    let fault = build_module(Allowed::default(), |f| write(f, limit + 1)).unwrap_err().to_string();
    assert!(fault.contains(message), "{fault}");
}

#[test]
fn instruction_limits_are_enforced() {
    let cases = [
        (Op::ConstantComposite, limits::INSTRUCTION_WORDS, -1, "65535 words"),
        (Op::TypeStruct, limits::STRUCT_MEMBERS, 1, "16383 members"),
        (Op::TypeFunction, limits::FUNCTION_PARAMETERS, 2, "255 parameters"),
        (Op::FunctionCall, limits::FUNCTION_PARAMETERS, 3, "255 arguments"),
        (Op::AccessChain, limits::INDEXES, 3, "255 indexes"),
    ];
    for (op, limit, extra_operand_count, message) in cases {
        assert_limit(limit, message, |f, count| {
            let ids = vec![f.id(); count.saturating_add_signed(extra_operand_count)];
            emit_instruction(f, Section::Code, op, &ids, &[]);
        });
    }
    assert_limit(limits::SWITCH_CASES, "16383 cases", |f, count| {
        let id = f.id();
        f.inst(Section::Code, Op::Switch, |o| {
            (0..count as u32).fold(o.id(id).id(id), |o, case| o.words(&[case, 0]).id(id));
        });
    });
    assert_limit(limits::STRING_CHARACTERS, "65535 characters", |f, count| {
        let id = f.id();
        emit_name(f, id, &"é".repeat(count));
    });
}

#[test]
fn variable_limits_are_enforced() {
    let emit_variables = |f: &mut Fragment, section, class: StorageClass, count| {
        let id = f.id();
        (0..count).for_each(|_| emit_instruction(f, section, Op::Variable, &[id, id], &[class as u32]));
    };
    assert_limit(limits::GLOBAL_VARIABLES, "global variables", |f, count| {
        emit_variables(f, Section::Globals, StorageClass::Workgroup, count);
    });
    assert_limit(limits::LOCAL_VARIABLES, "variables in a function", |f, count| {
        for count in [1, count] {
            let id = f.id();
            define_function(f, id, &[], |f, _| emit_variables(f, Section::Code, StorageClass::Function, count));
        }
    });
}

#[test]
fn id_bound_is_enforced() {
    assert_limit(limits::ID_BOUND as usize - 1, "bound of 4194303", |f, count| {
        let ids: Vec<_> = (0..count).map(|_| f.id()).collect();
        ids.chunks(60_000).for_each(|ids| emit_instruction(f, Section::Code, Op::CompositeConstruct, ids, &[]));
    });
}

#[test]
fn first_fault_is_retained_and_its_instruction_omitted() {
    let mut f = Fragment::new(Allowed::default());
    let id = f.id();
    emit_name(&mut f, id, "a\0b");
    emit_instruction(&mut f, Section::Decorations, Op::Decorate, &[id], &[0xdead]);
    assert_eq!(f.words(), 0);
    assert_matches!(f.take_fault(), Some(Fault::NulInString));
    assert!(f.take_fault().is_none());
    emit_instruction(&mut f, Section::Decorations, Op::Decorate, &[id], &[0xdead]);
    assert_matches!(f.take_fault(), Some(Fault::Malformed(_)));
}

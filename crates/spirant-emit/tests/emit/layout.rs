//! Numbering, interning, section order and spilling.

use std::assert_matches;

use spirant_emit::spirv::{AddressingModel, Decoration, Op, StorageClass};
use spirant_emit::{Allowed, Fault, Fragment, IoPlace, ModuleBuilder, Section, Version};

use crate::support::*;

const FUNCTION_COUNT: u32 = 40;

/// A spec constant, a global whose type depends on it, and a function with a late variable that calls the next one.
fn write_unit(f: &mut Fragment, unit: u32) {
    let [id, length, global, next] = [0, 1, 2, 3].map(|key| f.symbol((unit * 3 + key) % (FUNCTION_COUNT * 3)));
    let (word, field) = (declare_int(f, 32), declare_int(f, 8 << (unit % 4)));
    emit_instruction(f, Section::Globals, Op::SpecConstant, &[word, length], &[4]);
    let array = declare_type(f, Op::TypeArray, &[field, length], &[]);
    let array_pointer = declare_pointer(f, StorageClass::Workgroup, array);
    emit_instruction(f, Section::Globals, Op::Variable, &[array_pointer, global], &[StorageClass::Workgroup as u32]);
    emit_instruction(f, Section::Decorations, Op::Decorate, &[global], &[Decoration::Alignment as u32, 8]);
    emit_name(f, id, &format!("f{unit}"));
    define_function(f, id, &[], |f, _| {
        let first_block = f.mark();
        let value = declare_constant(f, word, &[unit % 7]);
        let sum = f.value(Op::IAdd, word, &[value, value]);
        emit_name(f, sum, "sum");
        let packed = f.declare_decorated(Op::TypeStruct, None, Decoration::CPacked, |o| {
            o.id(field).id(word);
        });
        for local_type in [packed, word] {
            let (local_pointer, local) = (declare_pointer(f, StorageClass::Function, local_type), f.id());
            f.insert_at(first_block, Op::Variable, |o| {
                o.id(local_pointer).id(local).word(StorageClass::Function as u32);
            });
            f.value(Op::Load, local_type, &[local]);
        }
        let void = declare_type(f, Op::TypeVoid, &[], &[]);
        f.value(Op::FunctionCall, void, &[next]);
    });
}

fn write_units(module: &mut ModuleBuilder, f: &mut Fragment, units_per_fragment: u32) -> Vec<u8> {
    for unit in 0..FUNCTION_COUNT {
        write_unit(f, unit);
        if unit % units_per_fragment == 0 {
            module.commit(f).unwrap();
        }
    }
    module.commit(f).unwrap();
    let mut binary = Vec::new();
    assert_eq!(module.finish(&mut binary).unwrap().bytes, binary.len() as u64);
    binary
}

#[test]
fn the_example_is_valid() {
    let mut binary = Vec::new();
    let report = crate::by_hand::write_module(&mut binary).unwrap();
    validate_binary(&binary);
    assert_eq!(report.version, Version::V1_0);
    assert_eq!(format!("{:?}", report.capabilities), "{Addresses, Kernel, Int64}");
}

#[test]
fn output_is_independent_of_fragment_boundaries_spilling_and_reuse() {
    let (mut module, mut fragment) = (create_builder(Allowed::default()), Fragment::new(Allowed::default()));
    let whole = write_units(&mut module, &mut fragment, FUNCTION_COUNT);
    validate_binary(&whole);
    for units_per_fragment in [1, 2, 7] {
        for threshold in [0, 100, 4096, usize::MAX] {
            module.reset(Allowed::default(), AddressingModel::Physical64, threshold);
            assert!(write_units(&mut module, &mut fragment, units_per_fragment) == whole);
        }
    }
}

#[test]
fn ids_are_dense_and_unused_declarations_are_omitted() {
    let (binary, report) = build_module(Allowed::default(), |f| {
        let (_unused_id, _unused_symbol, _unused_type, _disallowed_type) =
            (f.id(), f.symbol(9), declare_float(f, 64), declare_int(f, 7));
        let word = declare_int(f, 32);
        let plain = declare_type(f, Op::TypeStruct, &[word], &[]);
        let packed = f.declare_decorated(Op::TypeStruct, None, Decoration::CPacked, |o| {
            o.id(word);
        });
        assert_eq!(declare_int(f, 32), word);
        emit_name(f, packed, "packed");
        emit_name(f, plain, "plain");
    })
    .unwrap();
    assert_eq!(report.id_bound, 4);
    let text = disassemble_binary(&binary);
    let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with(';')).map(str::trim).collect();
    let expected = [
        "OpCapability Addresses",
        "OpCapability Linkage",
        "OpCapability Kernel",
        "OpMemoryModel Physical64 OpenCL",
        "OpName %2 \"packed\"",
        "OpName %3 \"plain\"",
        "OpDecorate %2 CPacked",
        "%1 = OpTypeInt 32 0",
        "%2 = OpTypeStruct %1",
        "%3 = OpTypeStruct %1",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn deep_declaration_chain_does_not_overflow_the_stack() {
    const DEPTH: u32 = 50_000;
    let mut fragment = Fragment::new(Allowed::default());
    let innermost = declare_int(&mut fragment, 32);
    let outermost =
        (0..DEPTH).fold(innermost, |inner, _| declare_pointer(&mut fragment, StorageClass::Function, inner));
    emit_name(&mut fragment, outermost, "deep");
    let commit = move || {
        let mut module = create_builder(Allowed::default());
        module.commit(&mut fragment).and_then(|()| module.finish(&mut std::io::sink()))
    };
    let report = std::thread::Builder::new().stack_size(64 << 10).spawn(commit).unwrap().join().unwrap();
    assert_eq!(report.unwrap().id_bound, DEPTH + 2);
}

#[test]
fn spilling_bounds_memory() {
    let mut module = ModuleBuilder::new(Allowed::default(), AddressingModel::Physical64, 32 << 10);
    let mut fragment = Fragment::new(Allowed::default());
    for _ in 0..2000 {
        let id = fragment.id();
        emit_name(&mut fragment, id, &"x".repeat(1000));
        module.commit(&mut fragment).unwrap();
    }
    assert!(module.heap_bytes() < 128 << 10);
    assert!(module.finish(&mut std::io::sink()).unwrap().bytes > 2_000_000);
}

#[test]
fn output_failure_is_reported_and_closes_the_module() {
    let mut module = create_builder(Allowed::default());
    let fault = module.finish(&mut [0; 8].as_mut_slice()).unwrap_err();
    assert_matches!(fault, Fault::Io { place: IoPlace::Output, .. });
    assert_matches!(module.finish(&mut Vec::new()), Err(Fault::Closed));
}

#[test]
fn stale_id_is_rejected() {
    let (mut module, mut fragment) = (create_builder(Allowed::default()), Fragment::new(Allowed::default()));
    let stale = fragment.id();
    module.commit(&mut fragment).unwrap();
    emit_name(&mut fragment, stale, "stale");
    assert_matches!(module.commit(&mut fragment), Err(Fault::ForeignId));
}

#[test]
fn the_compute_shader_example_is_valid_for_vulkan() {
    let mut binary = Vec::new();
    crate::compute_shader::write_shader(&mut binary).unwrap();
    let mut validator = spirv_tests::tools::find_tool("spirv-val").unwrap();
    spirv_tests::tools::run_command(validator.args(["--target-env", "vulkan1.2", "-"]), &binary).unwrap();
}

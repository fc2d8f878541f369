//! Helpers that write instructions and run SPIRV-Tools.

use std::io::Write;

use spirant_emit::spirv::{AddressingModel, Op, StorageClass};
use spirant_emit::{Allowed, Disassembler, Fault, Fragment, Id, ModuleBuilder, Report, Section};
use spirv_tests::tools::{find_tool, run_command, validate_spirv};

pub fn create_builder(allowed: Allowed) -> ModuleBuilder {
    ModuleBuilder::new(allowed, AddressingModel::Physical64, usize::MAX)
}

/// Builds a module from one fragment.
pub fn build_module(allowed: Allowed, write: impl FnOnce(&mut Fragment)) -> Result<(Vec<u8>, Report), Fault> {
    let (mut module, mut fragment, mut binary) = (create_builder(allowed), Fragment::new(allowed), Vec::new());
    write(&mut fragment);
    module.commit(&mut fragment)?;
    let report = module.finish(&mut binary)?;
    Ok((binary, report))
}

/// Declares a type whose operands are ids and then words.
pub fn declare_type(f: &mut Fragment, op: Op, ids: &[Id], words: &[u32]) -> Id {
    f.declare(op, None, |o| {
        o.ids(ids).words(words);
    })
}

pub fn declare_int(f: &mut Fragment, width: u32) -> Id {
    declare_type(f, Op::TypeInt, &[], &[width, 0])
}

pub fn declare_float(f: &mut Fragment, width: u32) -> Id {
    declare_type(f, Op::TypeFloat, &[], &[width])
}

pub fn declare_pointer(f: &mut Fragment, class: StorageClass, pointee: Id) -> Id {
    f.declare(Op::TypePointer, None, |o| {
        o.word(class as u32).id(pointee);
    })
}

pub fn declare_constant(f: &mut Fragment, ty: Id, words: &[u32]) -> Id {
    f.declare(Op::Constant, Some(ty), |o| {
        o.words(words);
    })
}

/// Writes an instruction whose operands are ids and then words.
pub fn emit_instruction(f: &mut Fragment, section: Section, op: Op, ids: &[Id], words: &[u32]) {
    f.inst(section, op, |o| {
        o.ids(ids).words(words);
    });
}

pub fn emit_name(f: &mut Fragment, id: Id, name: &str) {
    f.inst(Section::Names, Op::Name, |o| {
        o.id(id).string(name);
    });
}

/// Defines a function of one block that returns nothing.
pub fn define_function(f: &mut Fragment, id: Id, parameter_types: &[Id], body: impl FnOnce(&mut Fragment, &[Id])) {
    let void = declare_type(f, Op::TypeVoid, &[], &[]);
    let signature = declare_type(f, Op::TypeFunction, &[&[void], parameter_types].concat(), &[]);
    f.inst(Section::Code, Op::Function, |o| {
        o.id(void).id(id).word(0).id(signature);
    });
    let parameters: Vec<Id> = parameter_types.iter().map(|&ty| f.value(Op::FunctionParameter, ty, &[])).collect();
    let block = f.id();
    emit_instruction(f, Section::Code, Op::Label, &[block], &[]);
    body(f, &parameters);
    emit_instruction(f, Section::Code, Op::Return, &[], &[]);
    emit_instruction(f, Section::Code, Op::FunctionEnd, &[], &[]);
}

pub fn disassemble_binary(binary: &[u8]) -> String {
    let mut disassembler = Disassembler::new(Vec::new());
    disassembler.write_all(binary).unwrap();
    String::from_utf8(disassembler.finish().unwrap()).unwrap()
}

pub fn validate_binary(binary: &[u8]) {
    validate_spirv(binary).unwrap();
}

pub fn assemble_text(text: &str) -> Vec<u8> {
    let mut assembler = find_tool("spirv-as").unwrap();
    run_command(assembler.args(["--preserve-numeric-ids", "-o", "-", "-"]), text.as_bytes()).unwrap()
}

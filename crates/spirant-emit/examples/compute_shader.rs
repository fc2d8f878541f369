//! Builds a Vulkan compute shader by hand, and prints it as assembly.
//!
//! The shader stores 42 to the buffer whose device address is in its push constants.

use spirant_emit::spirv::{AddressingModel, Decoration, ExecutionMode, ExecutionModel, MemoryAccess, Op, StorageClass};
use spirant_emit::{Allowed, Disassembler, Environment, Fault, Fragment, ModuleBuilder, Section, Version};

/// Writes the binary module to `output`.
pub fn write_shader(output: &mut dyn std::io::Write) -> Result<(), Fault> {
    let allowed = Allowed { max_version: Version::V1_5, ..Allowed::default() };
    let mut fragment = Fragment::new(allowed);
    fragment.set_environment(Environment::Vulkan);

    let void = fragment.declare(Op::TypeVoid, None, |_| {});
    let [int, long] = [32, 64].map(|width| fragment.declare(Op::TypeInt, None, |o| _ = o.words(&[width, 0])));
    let [zero, answer] = [0, 42].map(|number| fragment.declare(Op::Constant, Some(int), |o| _ = o.word(number)));
    let block = fragment.id();
    fragment.inst(Section::Globals, Op::TypeStruct, |o| _ = o.ids(&[block, long]));
    fragment.inst(Section::Decorations, Op::Decorate, |o| _ = o.id(block).word(Decoration::Block as u32));
    fragment
        .inst(Section::Decorations, Op::MemberDecorate, |o| _ = o.id(block).words(&[0, Decoration::Offset as u32, 0]));
    let pointers = [
        (StorageClass::PushConstant, block),
        (StorageClass::PushConstant, long),
        (StorageClass::PhysicalStorageBuffer, int),
    ];
    let [block_pointer, address_pointer, buffer_pointer] = pointers
        .map(|(class, pointee)| fragment.declare(Op::TypePointer, None, |o| _ = o.word(class as u32).id(pointee)));
    let arguments = fragment.id();
    fragment.inst(Section::Globals, Op::Variable, |o| {
        _ = o.ids(&[block_pointer, arguments]).word(StorageClass::PushConstant as u32)
    });

    let (function_type, main, entry) =
        (fragment.declare(Op::TypeFunction, None, |o| _ = o.id(void)), fragment.id(), fragment.id());
    fragment.inst(Section::Code, Op::Function, |o| _ = o.ids(&[void, main]).word(0).id(function_type));
    fragment.code(Op::Label, [entry], []);
    let member = fragment.value(Op::AccessChain, address_pointer, &[arguments, zero]);
    let address = fragment.value(Op::Load, long, &[member]);
    let buffer = fragment.value(Op::ConvertUToPtr, buffer_pointer, &[address]);
    fragment.code(Op::Store, [buffer, answer], [MemoryAccess::ALIGNED.bits(), 4]);
    fragment.code(Op::Return, [], []);
    fragment.code(Op::FunctionEnd, [], []);

    fragment.inst(Section::EntryPoints, Op::EntryPoint, |o| {
        o.word(ExecutionModel::GLCompute as u32).id(main).string("main").id(arguments);
    });
    fragment.inst(Section::ExecutionModes, Op::ExecutionMode, |o| {
        _ = o.id(main).words(&[ExecutionMode::LocalSize as u32, 1, 1, 1])
    });

    // The addressing model makes this a Vulkan module.
    let mut module = ModuleBuilder::new(allowed, AddressingModel::PhysicalStorageBuffer64, usize::MAX);
    module.commit(&mut fragment)?;
    module.finish(output).map(drop)
}

fn main() -> Result<(), Fault> {
    write_shader(&mut Disassembler::new(std::io::stdout().lock()))
}

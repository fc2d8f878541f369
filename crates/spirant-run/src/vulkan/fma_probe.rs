//! Finds out whether a device computes `Fma` with one rounding, which Vulkan neither requires nor reports.

use spirant_emit::signature::{REFLECTION_SET_PREFIX, ReflectionOp};
use spirant_emit::spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, GlslStd450Op, MemoryAccess, Op,
    StorageClass,
};
use spirant_emit::{Allowed, Environment, Extension, Fault, Fragment, Id, ModuleBuilder, Section, Version};

use super::{Arg, Context};
use crate::{Range, Result};

const KERNEL_NAME: &str = "probe";

/// The width of each float type, the width of its mantissa, and the features that it needs.
const FLOAT_TYPES: [(u32, u32, &[&str]); 3] =
    [(32, 23, &[]), (64, 52, &["shaderFloat64"]), (16, 10, &["shaderFloat16", "storageBuffer16BitAccess"])];

impl Context {
    /// Runs a small shader, and returns whether `Fma` of `GLSL.std.450` rounds once on each float type that the device
    /// has. The result is the value for `Options::device_fuses_fma` of the translator.
    pub fn probe_fused_multiply_add(&self) -> Result<bool> {
        for (width, mantissa_width, features) in FLOAT_TYPES {
            if features.iter().all(|name| self.device().features.supports(name))
                && !self.probe_type(width, mantissa_width)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The product is halfway between two floats, and the addend is the least normal number. The sum rounds up only if
    /// neither the product nor a wider sum was rounded first.
    fn probe_type(&self, width: u32, mantissa_width: u32) -> Result<bool> {
        let bias = (1u64 << (width - mantissa_width - 2)) - 1;
        let (one, scale) = (bias << mantissa_width, (bias + 12) << mantissa_width);
        let (first_bit, second_bit) = (1 << (mantissa_width / 2), 1 << (mantissa_width - mantissa_width / 2 - 1));
        let operands = self.buffer(&[scale + first_bit, one + second_bit, 1 << mantissa_width, 0])?;
        let shader = build_shader(width).expect("the shader is valid for each width");
        self.program(&shader)?.run(KERNEL_NAME, &Range::new(&[1]), &[Arg::Buffer(&operands)])?;
        Ok(operands.read::<u64>()?[3] == scale + first_bit + second_bit + 1)
    }
}

/// Builds a kernel whose argument is four slots of 8 bytes: three operands, and their result.
fn build_shader(width: u32) -> std::result::Result<Vec<u8>, Fault> {
    let extensions = [Extension::SPV_KHR_non_semantic_info].into_iter().collect();
    let allowed = Allowed { max_version: Version::V1_5, extensions };
    let mut out = Fragment::new(allowed);
    out.set_environment(Environment::Vulkan);
    if width == 16 {
        out.require(Capability::StorageBuffer16BitAccess);
    }
    let (void, float) =
        (out.declare(Op::TypeVoid, None, |_| {}), out.declare(Op::TypeFloat, None, |o| _ = o.word(width)));
    let [int, long] = [32, 64].map(|width| out.declare(Op::TypeInt, None, |o| _ = o.words(&[width, 0])));
    let [zero, eight] = [0, 8].map(|number| out.declare(Op::Constant, Some(int), |o| _ = o.word(number)));
    let [block, arguments, function, label, result] = [(); 5].map(|()| out.id());
    out.inst(Section::Globals, Op::TypeStruct, |o| _ = o.ids(&[block, long]));
    out.inst(Section::Decorations, Op::Decorate, |o| _ = o.id(block).word(Decoration::Block as u32));
    out.inst(Section::Decorations, Op::MemberDecorate, |o| _ = o.id(block).words(&[0, Decoration::Offset as u32, 0]));
    out.inst(Section::Decorations, Op::Decorate, |o| _ = o.id(result).word(Decoration::NoContraction as u32));
    let (push, buffer) = (StorageClass::PushConstant as u32, StorageClass::PhysicalStorageBuffer as u32);
    let [block_pointer, address_pointer, float_pointer] = [(push, block), (push, long), (buffer, float)]
        .map(|(class, pointee)| out.declare(Op::TypePointer, None, |o| _ = o.word(class).id(pointee)));
    out.inst(Section::Globals, Op::Variable, |o| _ = o.ids(&[block_pointer, arguments]).word(push));
    let [glsl, reflection] = ["GLSL.std.450".to_owned(), format!("{REFLECTION_SET_PREFIX}5")]
        .map(|name| out.declare(Op::ExtInstImport, None, |o| _ = o.string(&name)));

    let function_type = out.declare(Op::TypeFunction, None, |o| _ = o.id(void));
    out.inst(Section::Code, Op::Function, |o| _ = o.ids(&[void, function]).word(0).id(function_type));
    out.code(Op::Label, [label], []);
    let member = out.value(Op::AccessChain, address_pointer, &[arguments, zero]);
    let base = out.value(Op::Load, long, &[member]);
    let slots = [0, 8, 16, 24].map(|offset| {
        let offset = out.declare(Op::Constant, Some(long), |o| _ = o.words(&[offset, 0]));
        let address = out.value(Op::IAdd, long, &[base, offset]);
        out.value(Op::ConvertUToPtr, float_pointer, &[address])
    });
    let (operands, access) = ([(); 3].map(|()| out.id()), [MemoryAccess::ALIGNED.bits(), 8]);
    operands.into_iter().zip(slots).for_each(|(operand, slot)| out.code(Op::Load, [float, operand, slot], access));
    emit_extended(&mut out, [float, result, glsl], GlslStd450Op::Fma as u32, &operands);
    out.code(Op::Store, [slots[3], result], access);
    out.code(Op::Return, [], []);
    out.code(Op::FunctionEnd, [], []);

    let (name, kernel, argument) = (out.declare(Op::String, None, |o| _ = o.string(KERNEL_NAME)), out.id(), out.id());
    emit_extended(&mut out, [void, kernel, reflection], ReflectionOp::Kernel as u32, &[function, name]);
    let number = ReflectionOp::ArgumentPointerPushConstant as u32;
    emit_extended(&mut out, [void, argument, reflection], number, &[kernel, zero, zero, eight]);
    out.inst(Section::EntryPoints, Op::EntryPoint, |o| {
        o.word(ExecutionModel::GLCompute as u32).id(function).string(KERNEL_NAME).id(arguments);
    });
    out.inst(Section::ExecutionModes, Op::ExecutionMode, |o| {
        o.id(function).words(&[ExecutionMode::LocalSize as u32, 1, 1, 1]);
    });
    let (mut module, mut bytes) =
        (ModuleBuilder::new(allowed, AddressingModel::PhysicalStorageBuffer64, usize::MAX), Vec::new());
    module.require_version(Version::V1_5);
    module.commit(&mut out)?;
    module.finish(&mut bytes)?;
    Ok(bytes)
}

/// `leading` are the type, the result and the instruction set.
fn emit_extended(out: &mut Fragment, leading: [Id; 3], number: u32, operands: &[Id]) {
    out.inst(Section::Code, Op::ExtInst, |o| _ = o.ids(&leading).word(number).ids(operands));
}

//! Operations on the variables that no pointer can address: images, the `printf` buffer and the scratch arrays.
//!
//! Each is an `OpExtInst` whose first operand is its number, so the passes copy it like any instruction with side
//! effects. A *variable* operand is the literal index of a [`VulkanSymbol`].

use super::VulkanSymbol;
use crate::ProgramContext;
use spirant_grammar::spirv;
use spirant_ir::{ArenaVec, Builder, Inst, Op, SpirvOp, Ty, Value};

macro_rules! define_shader_ops {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// An operation. The brackets list the operands that follow its number.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum ShaderOp {
            $($(#[$doc])* $name,)*
        }

        /// Indexed by number.
        const SHADER_OPS: &[ShaderOp] = &[$(ShaderOp::$name),*];
    };
}

define_shader_ops! {
    /// `[variable, index]`
    LoadElement,
    /// `[variable, index, value]`
    StoreElement,
    /// `[variable, index, value]`: a relaxed atomic addition, which returns the old element.
    AddToElement,
    /// `[variable]`: the number of elements of the buffer that the host has bound.
    CountElements,
    /// `[variable, coordinate, level or sample]`: four channels. A buffer or a storage image has no level.
    ReadTexel,
    /// `[variable, coordinate, channels]`
    WriteTexel,
    /// `[variable, level]`: the extents, followed by the layer count.
    QuerySize,
    /// `[variable]`
    QueryLevels,
    /// `[variable]`
    QuerySamples,
    /// `[value]`: converts between a handle and its `i64`.
    Reinterpret,
    /// `[literal binding, format]`: the `i64` of an image argument. The `images` pass removes it.
    ImageHandle,
}

impl ShaderOp {
    /// Splits the operands of an `OpExtInst` into the operation and its own operands.
    pub fn split_operands(operands: &[Value]) -> Option<(Self, &[Value])> {
        let (number, operands) = operands.split_first()?;
        Some((*SHADER_OPS.get(number.index())?, operands))
    }

    /// Returns the operands of `inst` if it is this operation.
    pub(super) fn match_instruction<'a>(self, inst: &Inst<'a>) -> Option<&'a [Value]> {
        let is_extended = get_core_opcode(inst.op) == Some(spirv::Op::ExtInst);
        let (op, operands) = is_extended.then(|| Self::split_operands(inst.args))??;
        (op == self).then_some(operands)
    }

    pub(super) fn build_instruction(self, b: &mut Builder, ty: Ty, operands: &[Value]) -> Value {
        let operands = std::iter::once(Value::literal(self as u32)).chain(operands.iter().copied());
        build_core(b, spirv::Op::ExtInst, ty, &ArenaVec::from_iter_in(operands, b.arena))
    }
}

/// Returns the operand that names `variable`.
pub(super) fn intern_variable(context: &ProgramContext, variable: VulkanSymbol) -> Value {
    Value::literal(context.intern_vulkan_symbol(variable).0)
}

pub(super) fn get_core_opcode(op: Op) -> Option<spirv::Op> {
    let Op::Spirv(SpirvOp::Core(opcode)) = op else { return None };
    spirv::Op::from_u32(opcode.into())
}

pub(super) fn build_core(b: &mut Builder, op: spirv::Op, ty: Ty, operands: &[Value]) -> Value {
    b.inst(Op::Spirv(SpirvOp::Core(op as u16)), ty, operands)
}

//! The pass `image-handles`: replaces images and samplers with integers, which any later pass can store or merge.
//!
//! | handle | its `i64` |
//! |---|---|
//! | image | the binding in bits 0 to 31, the channel order in bits 32 to 47, and the channel data type above |
//! | sampler | its mask of `CLK_NORMALIZED_COORDS_*`, `CLK_ADDRESS_*` and `CLK_FILTER_*` |
//!
//! Signatures and aggregates keep the handle types. An image instruction gets its image's type as a last operand.

use super::is_image_instruction;
use super::sampling::encode_sampler;
use super::types::{Handle, is_image_or_sampler};
use crate::PassContext;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, rewrite_body};
use crate::vulkan::shader_op::{ShaderOp, get_core_opcode};
use bumpalo::Bump;
use spirant_grammar::spirv::Op as CoreOp;
use spirant_ir::{BinOp, Body, Builder, Cfg, Inst, Op, Pool, Result, Ty, Value, bail, print};

pub(super) const CHANNEL_ORDER_SHIFT: i64 = 32;
pub(super) const DATA_TYPE_SHIFT: i64 = 48;

pub(crate) fn convert_handles<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    _: &PassContext,
) -> Result<Option<Body<'a>>> {
    let is_required = body.insts.iter().any(|inst| has_handles(inst, body, pool));
    is_required.then(|| rewrite_body(body, cfg, pool, arena, &mut HandleConversion)).transpose()
}

/// Builds the image of type `ty` at `binding`. `format` has the `i32` channel order and channel data type.
pub(in crate::vulkan) fn build_image_argument(b: &mut Builder, ty: Ty, binding: u32, format: [Value; 2]) -> Value {
    let [order, data_type] = [(format[0], CHANNEL_ORDER_SHIFT), (format[1], DATA_TYPE_SHIFT)].map(|(field, shift)| {
        let field = b.resize(field, Ty::I64, false);
        b.binary_imm(BinOp::Shl, field, shift)
    });
    let format = b.or(order, data_type);
    let handle = ShaderOp::ImageHandle.build_instruction(b, Ty::I64, &[Value::literal(binding), format]);
    ShaderOp::Reinterpret.build_instruction(b, ty, &[handle])
}

/// Builds the sampler of type `ty` that has the `i32` `mask`.
pub(in crate::vulkan) fn build_sampler_argument(b: &mut Builder, ty: Ty, mask: Value) -> Value {
    let handle = b.resize(mask, Ty::I64, false);
    ShaderOp::Reinterpret.build_instruction(b, ty, &[handle])
}

fn has_handles(inst: &Inst, body: &Body, pool: &Pool) -> bool {
    is_image_instruction(inst)
        || is_image_or_sampler(pool, inst.ty)
        || inst.args.iter().any(|&arg| is_image_or_sampler(pool, body.type_of(pool, arg)))
}

struct HandleConversion;

impl<'a> Rewriter<'a> for HandleConversion {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, body: &Body, pool: &mut Pool) -> Result<bool> {
        Ok(has_handles(inst, body, pool))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let mut args: Vec<_> = operands.iter().map(Operand::value).collect();
        let is_handle = is_image_or_sampler(b.pool, inst.ty);
        let ty = if is_handle { Ty::I64 } else { inst.ty };
        let result = match (inst.op, get_core_opcode(inst.op)) {
            _ if let Some(&[_]) = ShaderOp::Reinterpret.match_instruction(inst) => args[1],
            (Op::Freeze | Op::Copy, _) => args[0],
            (Op::Load { .. } | Op::Store { .. } | Op::Select, _) => b.inst_with_flags(inst.op, ty, inst.flags, &args),
            (_, Some(CoreOp::ConstantSampler)) => {
                let [addressing, normalized, filter] = [0, 1, 2].map(|index| args[index].index() as u64);
                b.pool.bits(Ty::I64, encode_sampler(addressing, normalized != 0, filter != 0))
            }
            _ if is_image_instruction(inst) => {
                let Some(Handle::Image(image) | Handle::SampledImage(image)) =
                    Handle::from_type(b.pool, operands[0].ty)
                else {
                    bail!(Unsupported, "type {} is unsupported on Vulkan", print::ty(b.pool, operands[0].ty));
                };
                args.push(image.to_literal());
                b.inst(inst.op, ty, &args)
            }
            (Op::Spirv(op), _) => bail!(Unsupported, "{op} is unsupported on Vulkan"),
            _ => {
                for (arg, operand) in args.iter_mut().zip(operands) {
                    if is_image_or_sampler(b.pool, operand.ty) {
                        *arg = ShaderOp::Reinterpret.build_instruction(b, operand.ty, &[*arg]);
                    }
                }
                let result = b.inst_with_flags(inst.op, inst.ty, inst.flags, &args);
                if is_handle { ShaderOp::Reinterpret.build_instruction(b, ty, &[result]) } else { result }
            }
        };
        Ok(alloc_part(b, result))
    }

    fn unpack_parameter(&mut self, b: &mut Builder<'a, '_, '_>, index: usize, ty: Ty) -> Result<Parts<'a>> {
        let mut value = Value::inst(index);
        if is_image_or_sampler(b.pool, ty) {
            value = ShaderOp::Reinterpret.build_instruction(b, Ty::I64, &[value]);
        }
        Ok(alloc_part(b, value))
    }

    fn rewrite_constant(&mut self, b: &mut Builder<'a, '_, '_>, constant: Value) -> Result<Option<Parts<'a>>> {
        let zero = is_image_or_sampler(b.pool, b.type_of(constant)).then(|| b.zero(Ty::I64));
        Ok(zero.map(|zero| alloc_part(b, zero)))
    }

    fn get_phi_types(&mut self, pool: &mut Pool, _: usize, ty: Ty) -> Result<Option<Vec<Ty>>> {
        Ok(is_image_or_sampler(pool, ty).then(|| vec![Ty::I64]))
    }
}

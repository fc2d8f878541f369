//! Selects the [`ShaderOp`]s, and records the device features of core instructions.

use crate::select::function::FunctionSelector;
use spirant_emit::spirv::{Capability, ImageOperands, MemoryAccess, Op, Scope, StorageClass};
use spirant_emit::{Id, Section};
use spirant_ir::{ProgramFeatures, Result, Ty, Value, bail};
use spirant_link::Symbol;
use spirant_passes::vulkan::{ChannelType, ImageType, ShaderOp, VulkanSymbol};

impl FunctionSelector<'_, '_> {
    /// Records the features that a core instruction needs, and that its capability does not imply.
    pub fn require_instruction_features(&mut self, op: Op, ty: Ty, operands: &[Value]) {
        let is_extended = |ty: Ty| matches!(ty.bits(), 8 | 16) || ty == Ty::I64;
        let feature = match op {
            Op::FmaKHR if ty.bits() == 16 => "shaderFmaFloat16",
            Op::FmaKHR if ty.bits() == 32 => "shaderFmaFloat32",
            Op::FmaKHR => "shaderFmaFloat64",
            Op::ReadClockKHR if self.pool.as_bits(operands[0]) == Some(Scope::Subgroup as u64) => "shaderSubgroupClock",
            Op::ReadClockKHR => "shaderDeviceClock",
            _ if !(Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op) => return,
            _ if is_extended(ty) || operands.iter().any(|&it| is_extended(self.type_of(it))) => {
                "shaderSubgroupExtendedTypes"
            }
            _ => return,
        };
        self.session.lock_host_interface().device_features.insert(feature);
    }

    /// Selects an `OpExtInst` of the IR.
    pub fn select_shader_op(&mut self, ty: Ty, operands: &[Value]) -> Result<Option<Id>> {
        let Some((op, [first, rest @ ..])) = ShaderOp::split_operands(operands) else {
            bail!(Invalid, "OpExtInst: expected an operation and an operand");
        };
        if op == ShaderOp::Reinterpret {
            let value = self.get_value_id(*first)?;
            return self.emit_value(Op::CopyObject, ty, &[value]).map(Some);
        }
        let symbol = Symbol(first.index() as u32);
        let (variable, operands) = (self.reference_symbol(symbol), self.get_value_ids(rest)?);
        match self.session.get_vulkan_symbol(symbol) {
            Some(VulkanSymbol::Image { ty: image_type, channel_type, .. }) => {
                let type_id = self.declare_image_type(image_type, channel_type);
                let image = self.out.value(Op::Load, type_id, &[variable]);
                let query = match op {
                    ShaderOp::QuerySize if operands.is_empty() => Op::ImageQuerySize,
                    ShaderOp::QuerySize => Op::ImageQuerySizeLod,
                    ShaderOp::QueryLevels => Op::ImageQueryLevels,
                    ShaderOp::QuerySamples => Op::ImageQuerySamples,
                    _ => return self.select_texel_access(ty, (image, image_type, channel_type), operands),
                };
                self.out.require(Capability::ImageQuery);
                self.emit_value(query, ty, &[&[image], operands].concat()).map(Some)
            }
            Some(VulkanSymbol::GroupScratch(element)) => {
                let pointer = self.emit_element_pointer(StorageClass::Workgroup, element, &[variable, operands[0]])?;
                self.select_element_op(op, ty, pointer, operands, MemoryAccess::NON_PRIVATE_POINTER)
            }
            _ if op == ShaderOp::CountElements => {
                let (ty, result) = (self.get_value_type(ty)?, self.out.id());
                self.out.code(Op::ArrayLength, [ty, result, variable], [0]);
                Ok(Some(result))
            }
            _ => {
                let indices = [variable, self.declare_u32(0), operands[0]];
                let pointer = self.emit_element_pointer(StorageClass::StorageBuffer, Ty::I32, &indices)?;
                self.select_element_op(op, ty, pointer, operands, MemoryAccess::NONE)
            }
        }
    }

    fn has_vulkan_memory_model(&self) -> bool {
        self.session.features.contains(ProgramFeatures::SYNCHRONIZATION)
    }

    fn emit_element_pointer(&mut self, class: StorageClass, element: Ty, operands: &[Id]) -> Result<Id> {
        let element = self.get_value_type(element)?;
        let ty = self.out.declare(Op::TypePointer, None, |o| _ = o.word(class as u32).id(element));
        Ok(self.out.value(Op::AccessChain, ty, operands))
    }

    /// `operands` are the index and, except for a load, the value.
    fn select_element_op(
        &mut self,
        op: ShaderOp,
        ty: Ty,
        pointer: Id,
        operands: &[Id],
        access: MemoryAccess,
    ) -> Result<Option<Id>> {
        Ok(match op {
            ShaderOp::LoadElement => {
                let (ty, result) = (self.get_value_type(ty)?, self.out.id());
                self.out.code(Op::Load, [ty, result, pointer], [access.bits()]);
                Some(result)
            }
            ShaderOp::StoreElement => {
                self.out.code(Op::Store, [pointer, operands[1]], [access.bits()]);
                None
            }
            _ => {
                // The Vulkan memory model has device scope only as a feature.
                let scope = if self.has_vulkan_memory_model() { Scope::QueueFamily } else { Scope::Device };
                let operands = [pointer, self.declare_u32(scope as u32), self.declare_u32(0), operands[1]];
                Some(self.emit_value(Op::AtomicIAdd, ty, &operands)?)
            }
        })
    }

    /// Selects a read, or a write if `ty` is void. `operands` are the coordinate and then the texel, level or sample.
    fn select_texel_access(
        &mut self,
        ty: Ty,
        (image, image_type, channel_type): (Id, ImageType, ChannelType),
        operands: &[Id],
    ) -> Result<Option<Id>> {
        let channel = self.declare_channel_type(channel_type);
        let texel_type = self.out.declare(Op::TypeVector, None, |o| _ = o.id(channel).word(4));
        let (is_signed, mut mask) = (channel_type == ChannelType::Signed, ImageOperands::NONE);
        // Barriers order only the accesses that are marked as not private.
        mask.set(ImageOperands::NON_PRIVATE_TEXEL, image_type.is_storage && self.has_vulkan_memory_model());
        if ty == Ty::VOID {
            let texel = if is_signed { self.out.value(Op::Bitcast, texel_type, &operands[1..]) } else { operands[1] };
            self.out.code(Op::ImageWrite, [image, operands[0], texel], [mask.bits()]);
            return Ok(None);
        }
        mask.set(ImageOperands::LOD, image_type.has_levels());
        mask.set(ImageOperands::SAMPLE, image_type.is_multisampled);
        let (op, texel) = (if image_type.is_storage { Op::ImageRead } else { Op::ImageFetch }, self.out.id());
        self.out.inst(Section::Code, op, |o| {
            o.ids(&[texel_type, texel, image, operands[0]]).word(mask.bits()).ids(&operands[1..]);
        });
        Ok(Some(if is_signed { self.emit_value(Op::Bitcast, ty, &[texel])? } else { texel }))
    }
}

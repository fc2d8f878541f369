//! The operations that Vulkan has on one image descriptor.

use super::types::{ChannelType, ImageType};
use crate::ProgramContext;
use crate::vulkan::VulkanSymbol;
use crate::vulkan::expansion::{join_lanes, split_lanes};
use crate::vulkan::shader_op::{ShaderOp, intern_variable};
use spirant_ir::{Builder, Ty, Value};

/// The variable through which an instruction accesses an image.
#[derive(Clone, Copy)]
pub(super) struct Descriptor {
    variable: Value,
    pub ty: ImageType,
    pub channel_type: ChannelType,
}

impl Descriptor {
    /// `is_optional` says that a launch may leave the binding empty, or bind an image of another type.
    pub fn new(
        context: &ProgramContext,
        binding: u32,
        ty: ImageType,
        channel_type: ChannelType,
        is_optional: bool,
    ) -> Self {
        let variable = intern_variable(context, VulkanSymbol::Image { binding, ty, channel_type, is_optional });
        Self { variable, ty, channel_type }
    }

    pub fn texel_type(self) -> Ty {
        if self.channel_type == ChannelType::Float { Ty::FLOAT } else { Ty::I32 }.with_lanes(4)
    }

    /// Any `coordinates` that the image lacks are ignored, and so is a level.
    pub fn read_texel(self, b: &mut Builder, coordinates: &[Value], level_or_sample: Value) -> Value {
        let coordinate = join_lanes(b, &coordinates[..self.ty.coordinate_count()]);
        let operand_count = 2 + usize::from(self.ty.has_levels() || self.ty.is_multisampled);
        let operands = [self.variable, coordinate, level_or_sample];
        ShaderOp::ReadTexel.build_instruction(b, self.texel_type(), &operands[..operand_count])
    }

    pub fn write_texel(self, b: &mut Builder, coordinates: &[Value], texel: Value) -> Value {
        let coordinate = join_lanes(b, &coordinates[..self.ty.coordinate_count()]);
        ShaderOp::WriteTexel.build_instruction(b, Ty::VOID, &[self.variable, coordinate, texel])
    }

    /// Returns the size of each coordinate at `level`.
    pub fn query_size(self, b: &mut Builder, level: Value) -> Vec<Value> {
        let count = self.ty.coordinate_count() as u32;
        let operands = &[self.variable, level][..1 + usize::from(self.ty.has_levels())];
        let size =
            ShaderOp::QuerySize.build_instruction(b, Ty::I32.with_lanes(if count > 1 { count } else { 0 }), operands);
        split_lanes(b, size)
    }

    /// The view of a storage image has one level.
    pub fn query_level_count(self, b: &mut Builder) -> Value {
        match self.ty.has_levels() {
            true => ShaderOp::QueryLevels.build_instruction(b, Ty::I32, &[self.variable]),
            false => b.int(Ty::I32, 1),
        }
    }

    pub fn query_sample_count(self, b: &mut Builder) -> Value {
        ShaderOp::QuerySamples.build_instruction(b, Ty::I32, &[self.variable])
    }
}

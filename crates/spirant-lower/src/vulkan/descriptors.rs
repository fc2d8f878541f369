//! Defines the variables that the host binds: blocks and images.

use crate::context::EmitContext;
use crate::select::globals::GlobalEmitter;
use crate::vulkan::interface::DESCRIPTOR_SET;
use spirant_emit::spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};
use spirant_emit::{Id, Section};
use spirant_ir::{Result, Ty};
use spirant_passes::vulkan::{ChannelType, ImageType};

impl EmitContext<'_, '_> {
    /// Declares the type of one channel. It is the only signed integer type of a module.
    pub(super) fn declare_channel_type(&mut self, channel_type: ChannelType) -> Id {
        match channel_type {
            ChannelType::Float => self.out.declare(Op::TypeFloat, None, |o| _ = o.word(32)),
            ChannelType::Signed => self.out.declare(Op::TypeInt, None, |o| _ = o.words(&[32, 1])),
            ChannelType::Unsigned => self.declare_u32_type(),
        }
    }

    pub(super) fn declare_image_type(&mut self, ty: ImageType, channel_type: ChannelType) -> Id {
        let storage_capabilities = [
            (true, Capability::StorageImageWriteWithoutFormat),
            (!ty.is_write_only, Capability::StorageImageReadWithoutFormat),
            (ty.dim == Dim::Dim1D, Capability::Image1D),
            (ty.dim == Dim::DimBuffer, Capability::ImageBuffer),
            (ty.is_multisampled, Capability::StorageImageMultisample),
            (ty.is_multisampled && ty.is_arrayed, Capability::ImageMSArray),
        ];
        for (_, capability) in storage_capabilities.into_iter().filter(|row| ty.is_storage && row.0) {
            self.out.require(capability);
        }
        let (channel, depth, sampled) = (self.declare_channel_type(channel_type), 0, 1 + u32::from(ty.is_storage));
        let parameters = [
            ty.dim as u32,
            depth,
            ty.is_arrayed.into(),
            ty.is_multisampled.into(),
            sampled,
            ImageFormat::Unknown as u32,
        ];
        self.out.declare(Op::TypeImage, None, |o| _ = o.id(channel).words(&parameters))
    }
}

impl GlobalEmitter<'_, '_> {
    pub(super) fn bind_descriptor(&mut self, variable: Id, binding: u32) {
        self.decorate(variable, Decoration::DescriptorSet, &[DESCRIPTOR_SET]);
        self.decorate(variable, Decoration::Binding, &[binding]);
    }

    pub(super) fn define_image(&mut self, binding: u32, ty: ImageType, channel_type: ChannelType) -> Result<()> {
        let type_id = self.declare_image_type(ty, channel_type);
        let variable = self.define_logical_variable(StorageClass::UniformConstant, type_id, None);
        self.bind_descriptor(variable, binding);
        if ty.is_storage {
            // Several variables may have this binding.
            self.decorate(variable, Decoration::Aliased, &[]);
        }
        if ty.is_write_only {
            self.decorate(variable, Decoration::NonReadable, &[]);
        }
        Ok(())
    }

    /// Defines a block whose one member is an array of `size` bytes, or of those that the host binds. Its types are not
    /// interned, because they have a layout.
    pub(super) fn define_block(&mut self, class: StorageClass, element: Ty, size: Option<u32>) -> Result<Id> {
        let stride = self.pool.alloc_size(element) as u32;
        let (element, length) = (self.get_value_type(element)?, size.map(|size| self.declare_u32(size / stride)));
        let (array_type, block_type, pointer_type, id) =
            (self.out.id(), self.out.id(), self.out.id(), self.get_own_id());
        let array_op = if size.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray };
        self.out.inst(Section::Globals, array_op, |o| _ = o.ids(&[array_type, element]).ids(length.as_slice()));
        self.out.inst(Section::Globals, Op::TypeStruct, |o| _ = o.ids(&[block_type, array_type]));
        self.out.inst(Section::Globals, Op::TypePointer, |o| _ = o.id(pointer_type).word(class as u32).id(block_type));
        self.out.inst(Section::Globals, Op::Variable, |o| _ = o.ids(&[pointer_type, id]).word(class as u32));
        self.decorate(array_type, Decoration::ArrayStride, &[stride]);
        self.decorate(block_type, Decoration::Block, &[]);
        self.out.inst(Section::Decorations, Op::MemberDecorate, |o| {
            _ = o.id(block_type).words(&[0, Decoration::Offset as u32, 0])
        });
        Ok(id)
    }
}

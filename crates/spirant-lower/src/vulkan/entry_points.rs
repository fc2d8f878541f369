//! The entry points of compute shaders, and their description for the report.

use crate::host_interface::{FLOAT_CONTROLS, describe_number};
use crate::opencl::execution_modes::classify_mode;
use crate::select::globals::GlobalEmitter;
use crate::vulkan::interface::{
    ArgumentLocation, CONSTRUCTORS_ENTRY_POINT, DESTRUCTORS_ENTRY_POINT, KernelLayout, get_spec_id,
};
use spirant_emit::Section;
use spirant_emit::grammar::Kind;
use spirant_emit::signature::{Argument, Kernel, Param, ValueType};
use spirant_emit::spirv::{ExecutionMode, ExecutionModel, Op};
use spirant_ir::{AttachmentKind, Result, Ty, bail, print};
use spirant_link::{Role, Symbol};
use spirant_passes::builtins::parse_type_name;
use spirant_passes::vulkan::SpecConstant;
use spirant_passes::vulkan::interface::{ArgumentLayout, ArgumentSlot};

impl GlobalEmitter<'_, '_> {
    /// Describes the current symbol, which is a kernel, or the first constructor or destructor.
    pub fn describe_vulkan_kernel(&mut self, role: Role) -> Result<(Kernel, KernelLayout)> {
        let layout = ArgumentLayout::compute(self.session, self.symbol)?;
        let name = match role {
            Role::Kernel => self.get_kernel_name()?,
            Role::Constructor => CONSTRUCTORS_ENTRY_POINT.into(),
            Role::Destructor => DESTRUCTORS_ENTRY_POINT.into(),
        };
        let mut kernel = Kernel::new(name, self.describe_vulkan_arguments(&layout)?);
        self.add_launch_requirements(&mut kernel)?;
        for mode in self.collect_execution_modes(Role::Kernel)? {
            use ExecutionMode::*;
            classify_mode(&mode)?;
            match ExecutionMode::from_u32(mode.words[0]) {
                Some(LocalSize) => kernel.required_work_group_size = mode.words[1..].try_into().ok(),
                Some(DenormPreserve | DenormFlushToZero | RoundingModeRTZ | Initializer | Finalizer) => {
                    bail!(Unsupported, "execution mode {} is unsupported on Vulkan", mode.name(Kind::ExecutionMode));
                }
                _ => {}
            }
        }
        let locate_argument = |&slot| match slot {
            ArgumentSlot::Bytes { is_uniform: false, offset, size, .. } => {
                ArgumentLocation::PushConstant { offset, size }
            }
            ArgumentSlot::Bytes { offset, size, .. } => ArgumentLocation::UniformBuffer { offset, size },
            ArgumentSlot::Local(slot) => {
                ArgumentLocation::LocalMemory { spec_id: get_spec_id(SpecConstant::DynamicLocalBytes(slot)) }
            }
            ArgumentSlot::Image { ty, binding, is_uniform, offset } => ArgumentLocation::Image {
                binding,
                descriptor_type: ty.descriptor_type(),
                image_type: ty.name(),
                format_offset: offset,
                is_format_uniform: is_uniform,
            },
            ArgumentSlot::Sampler { binding, offset } => ArgumentLocation::Sampler { binding, mask_offset: offset },
        };
        let arguments = layout.slots.iter().map(locate_argument).collect();
        Ok((
            kernel,
            KernelLayout {
                arguments,
                push_constant_bytes: layout.push_constant_bytes,
                uniform_buffer_bytes: layout.uniform_bytes,
                uses_printf: false,
            },
        ))
    }

    fn describe_vulkan_arguments(&mut self, layout: &ArgumentLayout) -> Result<Vec<Argument>> {
        let (kernel, pool) = (self.symbol, &self.module.pool);
        let type_names = self.read_kernel_strings(kernel, AttachmentKind::ArgType)?;
        let base_types = self.read_kernel_strings(kernel, AttachmentKind::ArgBaseType)?;
        let names = self.read_argument_names(layout.slots.len())?;
        let params =
            pool.signature(self.module.global(self.global).value_type).map_or(&[][..], |signature| signature.1);
        let describe_argument = |(index, name): (usize, String)| {
            let ty = params[index];
            let param = match layout.slots[index] {
                ArgumentSlot::Local(_) => Param::Local,
                ArgumentSlot::Image { .. } => Param::Image,
                ArgumentSlot::Sampler { .. } => Param::Sampler,
                ArgumentSlot::Bytes { is_address: true, .. } => {
                    let pointee = base_types.get(index).and_then(|name| parse_type_name(name.strip_suffix(b"*")?));
                    Param::Buffer(describe_number(pointee.unwrap_or(Ty::I8)))
                }
                ArgumentSlot::Bytes { size, .. } => {
                    let number = describe_number(if ty == Ty::I1 { Ty::I8 } else { ty })
                        .filter(|number| number.size() == size as usize);
                    Param::Value(number.map_or(ValueType::Aggregate(size as usize), ValueType::Number))
                }
            };
            let type_name = type_names
                .get(index)
                .map_or_else(|| print::ty(pool, ty).to_string(), |name| String::from_utf8_lossy(name).into());
            Argument::new(name, type_name, param, ty == Ty::ptr(2))
        };
        Ok(names.into_iter().enumerate().map(describe_argument).collect())
    }

    /// Declares `function` as the entry point `name`, which uses the variables in `interface`.
    pub fn emit_vulkan_entry_point(&mut self, function: Symbol, name: &str, interface: &[Symbol]) {
        let id = self.out.symbol(function.0);
        let interface: Vec<_> = interface.iter().map(|variable| self.out.symbol(variable.0)).collect();
        self.out.inst(Section::EntryPoints, Op::EntryPoint, |o| {
            o.word(ExecutionModel::GLCompute as u32).id(id).string(name).ids(&interface);
        });
        for (bits, mode, property) in FLOAT_CONTROLS {
            if self.session.lock_host_interface().device_features.contains(property) {
                self.emit_execution_mode(id, &[mode as u32, bits]);
            }
        }
    }
}

//! The module's host interface as JSON.

use crate::vulkan::{self, ArgumentLocation};
use crate::{Argument, ArgumentKind, Kernel, Param, Report, SpecializationConstant, ValueType};
use serde_json::{Value, json};

impl Report {
    /// Describes the host interface as the JSON of `spirant --reflect`.
    pub fn to_json(&self) -> String {
        let mut module = json!({
            "version": self.version.to_string(),
            "extensions": Value::from_iter(self.extensions.iter().map(|extension| extension.name())),
            "kernels": Value::from_iter(self.kernels.iter().map(describe_kernel)),
            "specialization_constants": Value::from_iter(self.specialization_constants.iter().map(describe_constant)),
            "imports": self.imports,
        });
        if let Some(interface) = &self.vulkan {
            add_vulkan_interface(&mut module, interface);
        }
        format!("{module:#}\n")
    }
}

fn add_vulkan_interface(module: &mut Value, interface: &vulkan::Interface) {
    for (index, layout) in interface.kernels.iter().enumerate() {
        let kernel = &mut module["kernels"][index];
        kernel["push_constant_bytes"] = layout.push_constant_bytes.into();
        kernel["uniform_buffer_bytes"] = layout.uniform_buffer_bytes.into();
        kernel["uses_printf"] = layout.uses_printf.into();
        for (index, &location) in layout.arguments.iter().enumerate() {
            kernel["arguments"][index]["location"] = match location {
                ArgumentLocation::PushConstant { offset, size } => {
                    json!({"kind": "push_constant", "offset": offset, "size": size})
                }
                ArgumentLocation::UniformBuffer { offset, size } => {
                    json!({"kind": "uniform_buffer", "offset": offset, "size": size})
                }
                ArgumentLocation::LocalMemory { spec_id } => json!({"kind": "local_memory", "spec_id": spec_id}),
                ArgumentLocation::Image { binding, descriptor_type, image_type, format_offset, is_format_uniform } => {
                    let kind = if is_format_uniform { "uniform_buffer" } else { "push_constant" };
                    json!({
                        "kind": "image",
                        "binding": binding,
                        "descriptor_type": format!("{descriptor_type:?}"),
                        "image_type": image_type,
                        "format": {"kind": kind, "offset": format_offset, "size": 8},
                    })
                }
                ArgumentLocation::Sampler { mask_offset, .. } => {
                    json!({"kind": "sampler", "offset": mask_offset, "size": 4})
                }
                _ => Value::Null,
            };
        }
    }
    let describe_format = |(it, id): (&vulkan::PrintfFormat, u32)| json!({"id": id, "text": it.text, "argument_sizes": it.argument_sizes});
    let describe_binding = |(binding, ty): &(u32, _)| json!({"binding": binding, "descriptor_type": format!("{ty:?}")});
    module["vulkan"] = json!({
        "device_features": interface.device_features,
        "device_extensions": interface.device_extensions,
        "work_group_size_spec_ids": vulkan::WORK_GROUP_SIZE_SPEC_IDS,
        "work_dim_spec_id": vulkan::WORK_DIM_SPEC_ID,
        "constructors": interface.constructors.as_ref().map(|layout| describe_structors(vulkan::CONSTRUCTORS_ENTRY_POINT, layout)),
        "destructors": interface.destructors.as_ref().map(|layout| describe_structors(vulkan::DESTRUCTORS_ENTRY_POINT, layout)),
        "data_buffer": interface.data_buffer.as_ref().map(describe_data_buffer),
        "printf_formats": Value::from_iter(interface.printf_formats.iter().zip(1..).map(describe_format)),
        "optional_bindings": Value::from_iter(interface.optional_bindings.iter().map(describe_binding)),
    });
}

fn describe_structors(name: &str, layout: &vulkan::KernelLayout) -> Value {
    json!({"name": name, "push_constant_bytes": layout.push_constant_bytes, "uses_printf": layout.uses_printf})
}

fn describe_data_buffer(buffer: &vulkan::DataBuffer) -> Value {
    let describe_relocation =
        |it: &vulkan::Relocation| json!({"pointer_offset": it.pointer_offset, "object_offset": it.object_offset});
    json!({
        "bytes": String::from_iter(buffer.bytes.iter().map(|byte| format!("{byte:02x}"))),
        "alignment": buffer.alignment,
        "is_mutable": buffer.is_mutable,
        "relocations": Value::from_iter(buffer.relocations.iter().map(describe_relocation)),
        "variables": Value::from_iter(buffer.variables.iter().map(|(name, offset)| json!({"name": name, "offset": offset}))),
    })
}

fn describe_kernel(kernel: &Kernel) -> Value {
    json!({
        "name": kernel.name,
        "arguments": Value::from_iter(kernel.arguments.iter().map(describe_argument)),
        "required_work_group_size": kernel.required_work_group_size,
        "required_sub_group_size": kernel.required_sub_group_size,
        "requires_linear_sub_groups": kernel.requires_linear_sub_groups,
        "max_work_group_size": kernel.max_work_group_size,
        "local_memory_bytes": kernel.local_memory_bytes,
        "uses_dynamic_local_memory": kernel.uses_dynamic_local_memory,
    })
}

fn describe_argument(argument: &Argument) -> Value {
    let (kind, size) = match argument.kind {
        ArgumentKind::Value { size } => ("value", Some(size)),
        ArgumentKind::Global => ("global", None),
        ArgumentKind::Constant => ("constant", None),
        ArgumentKind::Local => ("local", None),
        _ => ("handle", None),
    };
    let number_type = match argument.param {
        Param::Value(ValueType::Number(number)) | Param::Buffer(Some(number)) => Some(number.to_string()),
        _ => None,
    };
    json!({"name": argument.name, "type_name": argument.type_name, "kind": kind, "size": size, "number_type": number_type})
}

fn describe_constant(constant: &SpecializationConstant) -> Value {
    // JSON readers may round a 64-bit integer, so the bits are a string.
    json!({
        "id": constant.id,
        "type": constant.value_type.to_string(),
        "size": constant.value_type.size(),
        "default_bits": format!("{:#x}", constant.default_bits),
    })
}

//! Describes the interface in the module itself, with `NonSemantic.ClspvReflection`.

use crate::context::{EmitContext, encode_alignment};
use crate::names::sanitize_name;
use crate::vulkan::interface::{
    ArgumentLocation, DATA_ADDRESS_OFFSET, DESCRIPTOR_SET, DataBuffer, DescriptorType, GLOBAL_OFFSET_OFFSET, Interface,
    KernelLayout, PRINTF_BUFFER_BINDING, UNIFORM_BUFFER_BINDING, WORK_DIM_SPEC_ID, WORK_GROUP_SIZE_SPEC_IDS,
};
use spirant_emit::signature::{Argument, EXTRA_REFLECTION_SET, ExtraReflectionOp, Kernel, Param, ReflectionOp};
use spirant_emit::spirv::Op;
use spirant_emit::{Id, Section};
use spirant_ir::Align;
use spirant_link::Symbol;

/// Revision 5 added the instructions for a buffer whose address is a push constant.
const INSTRUCTION_SET: &str = "NonSemantic.ClspvReflection.5";
const ADDRESS_BYTES: u32 = 8;
/// The most bytes whose digits fit in an `OpString`. SPIR-V guarantees only 65,535 characters, but a runtime that knows
/// no `DataChunk` can load a buffer up to this size.
const MAX_STRING_BYTES: usize = (65_533 * 4 - 1) / 2;
/// The bytes of each `DataChunk`.
const CHUNK_BYTES: usize = 16 << 10;
/// The size of the `printf` buffer that OpenCL guarantees. A host may bind any other.
const PRINTF_BUFFER_BYTES: u32 = 1 << 20;

impl EmitContext<'_, '_> {
    fn declare_string(&mut self, text: &str) -> Id {
        self.out.declare(Op::String, None, |o| _ = o.string(text))
    }

    fn declare_hexadecimal_string(&mut self, bytes: &[u8]) -> Id {
        let get_digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
        let mut digits: Vec<_> = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xf]).map(get_digit).collect();
        digits.resize((digits.len() + 1).next_multiple_of(4), 0);
        let words: Vec<_> = digits.as_chunks().0.iter().map(|&chunk| u32::from_le_bytes(chunk)).collect();
        self.out.declare(Op::String, None, |o| _ = o.words(&words))
    }

    /// Emits an instruction whose operands are `leading`, constants for `numbers`, and `trailing`. It follows the
    /// functions, because a non-semantic instruction may not refer forward.
    fn emit_instruction(&mut self, (set, number): (&str, u32), leading: &[Id], numbers: &[u32], trailing: &[Id]) -> Id {
        let numbers: Vec<_> = numbers.iter().map(|&number| self.declare_u32(number)).collect();
        let set = self.out.declare(Op::ExtInstImport, None, |o| _ = o.string(set));
        let (void, id) = (self.out.declare(Op::TypeVoid, None, |_| {}), self.out.id());
        self.out.inst(Section::Code, Op::ExtInst, |o| {
            o.ids(&[void, id, set]).word(number).ids(leading).ids(&numbers).ids(trailing);
        });
        id
    }

    fn emit_reflection(&mut self, instruction: ReflectionOp, leading: &[Id], numbers: &[u32], trailing: &[Id]) -> Id {
        self.emit_instruction((INSTRUCTION_SET, instruction as u32), leading, numbers, trailing)
    }

    fn emit_extra_reflection(&mut self, instruction: ExtraReflectionOp, numbers: &[u32], text: Option<Id>) {
        self.emit_instruction((EXTRA_REFLECTION_SET, instruction as u32), &[], numbers, text.as_slice());
    }

    /// Describes what applies to all kernels.
    pub fn reflect_module(&mut self, uses_work_dim: bool, interface: &Interface) {
        use ReflectionOp::*;
        self.emit_reflection(SpecConstantWorkgroupSize, &[], &WORK_GROUP_SIZE_SPEC_IDS, &[]);
        self.emit_reflection(PushConstantGlobalOffset, &[], &[GLOBAL_OFFSET_OFFSET, 3 * 4], &[]);
        if uses_work_dim {
            self.emit_reflection(SpecConstantWorkDim, &[], &[WORK_DIM_SPEC_ID], &[]);
        }
        if let Some(data) = &interface.data_buffer {
            self.reflect_data(data);
        }
        if !interface.printf_formats.is_empty() {
            let numbers = [DESCRIPTOR_SET, PRINTF_BUFFER_BINDING, PRINTF_BUFFER_BYTES];
            self.emit_reflection(PrintfBufferStorageBuffer, &[], &numbers, &[]);
        }
        for (format, id) in interface.printf_formats.iter().zip(1..) {
            let leading = [self.declare_u32(id), self.declare_string(&format.text)];
            self.emit_reflection(PrintfInfo, &leading, &format.argument_sizes, &[]);
        }
        for &(binding, ty) in &interface.optional_bindings {
            self.emit_extra_reflection(ExtraReflectionOp::OptionalBinding, &[binding, ty.to_vulkan()], None);
        }
        let features = self.session.lock_host_interface().device_features.clone();
        for name in features {
            let name = self.declare_string(name);
            self.emit_extra_reflection(ExtraReflectionOp::DeviceFeature, &[], Some(name));
        }
    }

    fn reflect_data(&mut self, data: &DataBuffer) {
        use ReflectionOp::*;
        let first_size = if data.bytes.len() <= MAX_STRING_BYTES { data.bytes.len() } else { CHUNK_BYTES };
        let (first, rest) = data.bytes.split_at(first_size);
        let text = self.declare_hexadecimal_string(first);
        // Only the buffer of program-scope variables can have relocations.
        let is_constant = !data.is_mutable && data.relocations.is_empty();
        let instruction =
            if is_constant { ConstantDataPointerPushConstant } else { ProgramScopeVariablePointerPushConstant };
        self.emit_reflection(instruction, &[], &[DATA_ADDRESS_OFFSET, ADDRESS_BYTES], &[text]);
        let layout = [data.bytes.len() as u32, encode_alignment(Align::natural(data.alignment))];
        self.emit_extra_reflection(ExtraReflectionOp::DataLayout, &layout, None);
        for (chunk, offset) in rest.chunks(CHUNK_BYTES).zip((first_size as u32..).step_by(CHUNK_BYTES)) {
            if chunk != &[0; CHUNK_BYTES][..chunk.len()] {
                let text = self.declare_hexadecimal_string(chunk);
                self.emit_extra_reflection(ExtraReflectionOp::DataChunk, &[offset], Some(text));
            }
        }
        for relocation in &data.relocations {
            let numbers = [relocation.object_offset, relocation.pointer_offset, ADDRESS_BYTES];
            self.emit_reflection(ProgramScopeVariablePointerRelocation, &[], &numbers, &[]);
        }
    }

    /// Describes the kernel whose entry point is `function`.
    pub fn reflect_kernel(&mut self, function: Symbol, kernel: &Kernel, layout: &KernelLayout) {
        let leading = [self.out.symbol(function.0), self.declare_string(&kernel.name)];
        let attributes = Some(kernel.format_attributes()).filter(|text| !text.is_empty());
        let attributes = attributes.map(|text| self.declare_string(&text));
        // The only flag is `MayUsePrintf`.
        let numbers = [kernel.arguments.len() as u32, layout.uses_printf.into()];
        let id = self.emit_reflection(ReflectionOp::Kernel, &leading, &numbers, attributes.as_slice());
        if let Some(size) = kernel.required_work_group_size {
            self.emit_reflection(ReflectionOp::PropertyRequiredWorkgroupSize, &[id], &size, &[]);
        }
        for ((argument, &location), ordinal) in kernel.arguments.iter().zip(&layout.arguments).zip(0..) {
            self.reflect_argument(id, ordinal, argument, location);
        }
    }

    fn reflect_argument(&mut self, kernel: Id, ordinal: u32, argument: &Argument, location: ArgumentLocation) {
        use ArgumentLocation::*;
        use ReflectionOp::*;
        let mut names = vec![self.declare_string(&sanitize_name(argument.name.as_bytes()))];
        if let Image { image_type, .. } = location {
            names.push(self.declare_string(image_type));
        }
        let info = self.emit_reflection(ArgumentInfo, &names, &[], &[]);
        let is_buffer = matches!(argument.param, Param::Buffer(_));
        let (instruction, numbers): (_, &[u32]) = match location {
            PushConstant { offset, size } => (
                if is_buffer { ArgumentPointerPushConstant } else { ArgumentPodPushConstant },
                &[ordinal, offset, size],
            ),
            UniformBuffer { offset, size } => (
                if is_buffer { ArgumentPointerUniform } else { ArgumentPodUniform },
                &[ordinal, DESCRIPTOR_SET, UNIFORM_BUFFER_BINDING, offset, size],
            ),
            // The elements are bytes.
            LocalMemory { spec_id } => (ArgumentWorkgroup, &[ordinal, spec_id, 1]),
            Image { binding, descriptor_type, .. } => {
                (get_descriptor_instruction(descriptor_type), &[ordinal, DESCRIPTOR_SET, binding])
            }
            Sampler { binding, .. } => (ArgumentSampler, &[ordinal, DESCRIPTOR_SET, binding]),
        };
        self.emit_reflection(instruction, &[kernel], numbers, &[info]);
        let (words, block, start): (&[_], &[u32], _) = match location {
            Image { format_offset, is_format_uniform: true, .. } => (
                &[ImageArgumentInfoChannelOrderUniform, ImageArgumentInfoChannelDataTypeUniform],
                &[DESCRIPTOR_SET, UNIFORM_BUFFER_BINDING],
                format_offset,
            ),
            Image { format_offset, .. } => (
                &[ImageArgumentInfoChannelOrderPushConstant, ImageArgumentInfoChannelDataTypePushConstant],
                &[],
                format_offset,
            ),
            Sampler { mask_offset, .. } => (&[NormalizedSamplerMaskPushConstant], &[], mask_offset),
            _ => return,
        };
        for (&instruction, offset) in words.iter().zip([start, start + 4]) {
            self.emit_reflection(instruction, &[kernel], &[&[ordinal], block, &[offset, 4]].concat(), &[]);
        }
    }
}

fn get_descriptor_instruction(ty: DescriptorType) -> ReflectionOp {
    match ty {
        DescriptorType::SampledImage => ReflectionOp::ArgumentSampledImage,
        DescriptorType::StorageImage => ReflectionOp::ArgumentStorageImage,
        DescriptorType::UniformTexelBuffer => ReflectionOp::ArgumentUniformTexelBuffer,
        DescriptorType::StorageTexelBuffer => ReflectionOp::ArgumentStorageTexelBuffer,
        _ => ReflectionOp::ArgumentSampler,
    }
}

//! Decodes the interface of a Vulkan module from its `NonSemantic.ClspvReflection` instructions.

use std::collections::{BTreeMap, HashMap};

use ash::vk::DescriptorType;
use spirant_emit::reader::{Binary, decode_string};
use spirant_emit::signature::{
    CAPABILITY_FEATURES, EXTRA_REFLECTION_SET, ExtraReflectionOp, REFLECTION_SET_PREFIX, ReflectionOp,
};
use spirant_emit::spirv::{Capability, Op};

use super::attributes::Attributes;
use crate::error::{Error, Result};
use crate::{ImageKind, Param, ValueType};

const MALFORMED: Error = Error::InvalidModule("a reflection instruction has invalid operands");
const UNSUPPORTED: Error = Error::InvalidModule("the reflection describes an unsupported kind of resource");
const ADDRESS_BYTES: u32 = 8;
/// The alignment of OpenCL C's largest type, for data whose reflection gives none.
const DEFAULT_DATA_ALIGNMENT: u32 = 128;
pub(crate) const UNIFORM_BINDING: u32 = 0;

/// Where the host writes an argument.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Location {
    /// At this offset in the push constants.
    PushConstant(u32),
    /// At this offset in the uniform buffer.
    Uniform(u32),
    Local {
        spec_id: u32,
        element_size: u32,
    },
    Descriptor {
        binding: u32,
        ty: DescriptorType,
        kind: Option<ImageKind>,
    },
}

/// A word that describes an image or a sampler.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Field {
    ChannelOrder,
    ChannelDataType,
    SamplerMask,
}

/// A format of `printf` with the size of each argument, or a string.
#[derive(Clone, Debug)]
pub(crate) struct Format {
    pub text: String,
    pub argument_sizes: Vec<u32>,
}

/// The buffer of the module-scope variables.
#[derive(Clone, Debug)]
pub(crate) struct DataReflection {
    /// The offset of its address in the push constants.
    pub address_offset: u32,
    pub size: u32,
    pub alignment: u32,
    /// The offset and the bytes of each part that is not zero.
    pub chunks: Vec<(u32, Vec<u8>)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ArgumentReflection {
    pub param: Param,
    pub location: Location,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct KernelReflection {
    pub name: String,
    pub arguments: Vec<ArgumentReflection>,
    /// Each with the index of its argument.
    pub fields: Vec<(u32, Field, Location)>,
    pub uses_printf: bool,
    pub attributes: Attributes,
    pub required_group_size: Option<[u32; 3]>,
    pub uniform_bytes: u32,
}

impl KernelReflection {
    pub fn list_parameters(&self) -> Vec<Param> {
        self.arguments.iter().map(|argument| argument.param).collect()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reflection {
    /// The names of the device features that the module requires.
    pub features: Vec<String>,
    pub uses_subgroups: bool,
    pub kernels: Vec<KernelReflection>,
    /// The largest push constant range of any kernel.
    pub push_constant_bytes: u32,
    pub group_size_spec_ids: Vec<u32>,
    pub work_dim_spec_id: Option<u32>,
    pub global_offset: Option<u32>,
    /// The descriptors of all kernels, each with whether a launch may leave it empty.
    pub bindings: BTreeMap<u32, (DescriptorType, bool)>,
    pub printf_binding: u32,
    pub printf_formats: HashMap<u32, Format>,
    pub data: Option<DataReflection>,
    pub has_mutable_data: bool,
    /// The offset of each pointee in the data buffer, and that of its pointer.
    pub relocations: Vec<(u32, u32)>,
}

/// The operands that reflection instructions refer to, by result id.
#[derive(Default)]
struct Operands<'a> {
    strings: HashMap<u32, &'a [u32]>,
    numbers: HashMap<u32, u32>,
    kernel_indices: HashMap<u32, usize>,
    /// The type name of each `ArgumentInfo` that has one.
    type_names: HashMap<u32, String>,
}

impl Operands<'_> {
    fn get_numbers<const N: usize>(&self, ids: &[u32]) -> Result<[u32; N]> {
        let numbers: Option<Vec<_>> = ids.iter().take(N).map(|id| self.numbers.get(id).copied()).collect();
        numbers.and_then(|numbers| numbers.try_into().ok()).ok_or(MALFORMED)
    }

    fn get_string(&self, id: Option<&u32>) -> Result<String> {
        id.and_then(|id| self.strings.get(id)).map(|words| decode_string(words)).ok_or(MALFORMED)
    }

    /// Decodes a string of hexadecimal digits.
    fn get_bytes(&self, id: Option<&u32>) -> Result<Vec<u8>> {
        let parse_byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
        self.get_string(id)?.as_bytes().chunks(2).map(parse_byte).collect::<Option<_>>().ok_or(MALFORMED)
    }
}

impl Reflection {
    pub fn from_binary(binary: &Binary) -> Result<Self> {
        let (mut reflection, mut operands, mut set, mut extra_set) = (Self::default(), Operands::default(), None, None);
        for instruction in binary.instructions() {
            match (instruction.opcode().op(), instruction.operands()) {
                (Some(Op::Capability), &[number]) => {
                    let feature = CAPABILITY_FEATURES.iter().find(|row| row.0 as u32 == number);
                    reflection.features.extend(feature.map(|row| row.1.to_owned()));
                    reflection.uses_subgroups |= number == Capability::GroupNonUniform as u32;
                }
                (Some(Op::ExtInstImport), [id, name @ ..]) => match decode_string(name) {
                    name if name.starts_with(REFLECTION_SET_PREFIX) => set = Some(*id),
                    name if name == EXTRA_REFLECTION_SET => extra_set = Some(*id),
                    _ => {}
                },
                (Some(Op::String), [id, text @ ..]) => _ = operands.strings.insert(*id, text),
                (Some(Op::Constant), &[_, id, number]) => _ = operands.numbers.insert(id, number),
                (Some(Op::ExtInst), [_, id, own_set, number, ids @ ..]) if Some(*own_set) == set => {
                    let op = ReflectionOp::from_number(*number).ok_or(UNSUPPORTED)?;
                    reflection.record_instruction(op, *id, ids, &mut operands)?;
                }
                (Some(Op::ExtInst), [_, _, own_set, number, ids @ ..]) if Some(*own_set) == extra_set => {
                    let op = ExtraReflectionOp::from_number(*number).ok_or(UNSUPPORTED)?;
                    reflection.record_extra_instruction(op, ids, &operands)?;
                }
                _ => {}
            }
        }
        set.map(|_| reflection).ok_or(Error::InvalidModule("expected NonSemantic.ClspvReflection in a Vulkan module"))
    }

    fn add_binding(&mut self, set: u32, binding: u32, ty: DescriptorType, is_optional: bool) -> Result<()> {
        let entry = self.bindings.entry(binding).or_insert((ty, false));
        entry.1 |= is_optional;
        match (set, entry.0 == ty) {
            (0, true) => Ok(()),
            _ => Err(Error::InvalidModule("expected every descriptor in set 0, with one type for each binding")),
        }
    }

    fn record_extra_instruction(&mut self, op: ExtraReflectionOp, ids: &[u32], operands: &Operands) -> Result<()> {
        match (op, &mut self.data) {
            (ExtraReflectionOp::DeviceFeature, _) => self.features.push(operands.get_string(ids.first())?),
            (ExtraReflectionOp::OptionalBinding, _) => {
                let [binding, ty @ 2..=5] = operands.get_numbers(ids)? else { return Err(MALFORMED) };
                self.add_binding(0, binding, DescriptorType::from_raw(ty.cast_signed()), true)?;
            }
            (ExtraReflectionOp::DataLayout, Some(data)) => {
                let [size, alignment @ (1..)] = operands.get_numbers(ids)? else { return Err(MALFORMED) };
                (data.size, data.alignment) = (size, alignment);
            }
            (ExtraReflectionOp::DataChunk, Some(data)) => {
                data.chunks.push((operands.get_numbers::<1>(ids)?[0], operands.get_bytes(ids.get(1))?));
            }
            _ => return Err(MALFORMED),
        }
        Ok(())
    }

    fn record_instruction(&mut self, op: ReflectionOp, id: u32, ids: &[u32], operands: &mut Operands) -> Result<()> {
        use ReflectionOp::*;
        match op {
            Kernel => {
                operands.kernel_indices.insert(id, self.kernels.len());
                self.kernels.push(KernelReflection {
                    name: operands.get_string(ids.get(1))?,
                    uses_printf: ids.get(3).and_then(|id| operands.numbers.get(id)).is_some_and(|flags| flags & 1 == 1),
                    attributes: Attributes::parse(&operands.get_string(ids.get(4)).unwrap_or_default()),
                    ..Default::default()
                });
            }
            ArgumentInfo => operands.type_names.extend(operands.get_string(ids.get(1)).map(|name| (id, name))),
            SpecConstantWorkgroupSize => self.group_size_spec_ids = operands.get_numbers::<3>(ids)?.into(),
            SpecConstantWorkDim => self.work_dim_spec_id = Some(operands.get_numbers::<1>(ids)?[0]),
            PushConstantGlobalOffset => {
                let [offset, 12] = operands.get_numbers(ids)? else { return Err(MALFORMED) };
                extend_range(&mut self.push_constant_bytes, offset, 12)?;
                self.global_offset = Some(offset);
            }
            ConstantDataPointerPushConstant | ProgramScopeVariablePointerPushConstant => {
                let ([address_offset], bytes) = (operands.get_numbers(ids)?, operands.get_bytes(ids.get(2))?);
                let (size, alignment) = (bytes.len() as u32, DEFAULT_DATA_ALIGNMENT);
                if self
                    .data
                    .replace(DataReflection { address_offset, size, alignment, chunks: vec![(0, bytes)] })
                    .is_some()
                {
                    return Err(Error::InvalidModule("expected at most one data buffer in the reflection"));
                }
                extend_range(&mut self.push_constant_bytes, address_offset, ADDRESS_BYTES)?;
                self.has_mutable_data = op == ProgramScopeVariablePointerPushConstant;
            }
            ProgramScopeVariablePointerRelocation => self.relocations.push(operands.get_numbers(ids)?.into()),
            PrintfBufferStorageBuffer => {
                let [set, binding] = operands.get_numbers(ids)?;
                self.printf_binding = binding;
                self.add_binding(set, binding, DescriptorType::STORAGE_BUFFER, false)?;
            }
            PrintfInfo => {
                let ([id], text) = (operands.get_numbers(ids)?, operands.get_string(ids.get(1))?);
                let sizes = ids[2..].iter().map(|id| operands.numbers.get(id).copied()).collect::<Option<_>>();
                self.printf_formats.insert(id, Format { text, argument_sizes: sizes.ok_or(MALFORMED)? });
            }
            _ => {
                let (kernel_id, ids) = ids.split_first().ok_or(MALFORMED)?;
                let index = *operands.kernel_indices.get(kernel_id).ok_or(MALFORMED)?;
                self.record_kernel_property(op, index, ids, operands)?;
            }
        }
        Ok(())
    }

    fn record_kernel_property(
        &mut self,
        op: ReflectionOp,
        index: usize,
        ids: &[u32],
        operands: &Operands,
    ) -> Result<()> {
        use ReflectionOp::*;
        if op == PropertyRequiredWorkgroupSize {
            self.kernels[index].required_group_size = Some(operands.get_numbers(ids)?);
            return Ok(());
        }
        let (ordinal, location, size) = self.decode_location(op, index, ids, operands)?;
        let kernel = &mut self.kernels[index];
        let field = match op {
            ImageArgumentInfoChannelOrderPushConstant | ImageArgumentInfoChannelOrderUniform => {
                Some(Field::ChannelOrder)
            }
            ImageArgumentInfoChannelDataTypePushConstant | ImageArgumentInfoChannelDataTypeUniform => {
                Some(Field::ChannelDataType)
            }
            NormalizedSamplerMaskPushConstant => Some(Field::SamplerMask),
            _ => None,
        };
        let param = match (op, location) {
            _ if let (Some(field), 4) = (field, size) => {
                kernel.fields.push((ordinal, field, location));
                return Ok(());
            }
            _ if field.is_some() || ordinal as usize != kernel.arguments.len() => return Err(MALFORMED),
            (ArgumentWorkgroup, _) => Param::Local,
            (ArgumentSampler, _) => Param::Sampler,
            // A multisampled image has no kind.
            (_, Location::Descriptor { kind, .. }) => kind.map_or(Param::Unsupported, |_| Param::Image),
            (ArgumentPodUniform | ArgumentPodPushConstant, _) => Param::Value(ValueType::Aggregate(size as usize)),
            _ if size == ADDRESS_BYTES => Param::Buffer(None),
            _ => return Err(MALFORMED),
        };
        kernel.arguments.push(ArgumentReflection { param, location });
        Ok(())
    }

    /// Returns the ordinal, the location and the size in an instruction about an argument of the kernel `index`, and
    /// reserves that location.
    fn decode_location(
        &mut self,
        op: ReflectionOp,
        index: usize,
        ids: &[u32],
        operands: &Operands,
    ) -> Result<(u32, Location, u32)> {
        use ReflectionOp::*;
        let descriptor_type = match op {
            ArgumentSampledImage => Some(DescriptorType::SAMPLED_IMAGE),
            ArgumentStorageImage => Some(DescriptorType::STORAGE_IMAGE),
            ArgumentUniformTexelBuffer => Some(DescriptorType::UNIFORM_TEXEL_BUFFER),
            ArgumentStorageTexelBuffer => Some(DescriptorType::STORAGE_TEXEL_BUFFER),
            ArgumentSampler => Some(DescriptorType::SAMPLER),
            _ => None,
        };
        Ok(match op {
            _ if let Some(ty) = descriptor_type => {
                let [ordinal, set, binding] = operands.get_numbers(ids)?;
                // No instruction uses a sampler's descriptor, and lavapipe 22.3 crashes on one that is not written.
                if ty != DescriptorType::SAMPLER {
                    self.add_binding(set, binding, ty, false)?;
                }
                let type_name = ids.get(3).and_then(|info| operands.type_names.get(info));
                let kind = type_name.and_then(|name| ImageKind::from_type_name(name));
                (ordinal, Location::Descriptor { binding, ty, kind }, 0)
            }
            ArgumentWorkgroup => {
                let [ordinal, spec_id, element_size] = operands.get_numbers(ids)?;
                (ordinal, Location::Local { spec_id, element_size }, 0)
            }
            ArgumentPodUniform
            | ArgumentPointerUniform
            | ImageArgumentInfoChannelOrderUniform
            | ImageArgumentInfoChannelDataTypeUniform => {
                let [ordinal, set, UNIFORM_BINDING, offset, size] = operands.get_numbers(ids)? else {
                    return Err(Error::InvalidModule("expected the uniform buffer at binding 0"));
                };
                self.add_binding(set, UNIFORM_BINDING, DescriptorType::UNIFORM_BUFFER, false)?;
                extend_range(&mut self.kernels[index].uniform_bytes, offset, size)?;
                (ordinal, Location::Uniform(offset), size)
            }
            _ => {
                let [ordinal, offset, size] = operands.get_numbers(ids)?;
                extend_range(&mut self.push_constant_bytes, offset, size)?;
                (ordinal, Location::PushConstant(offset), size)
            }
        })
    }
}

/// Raises `end` to cover `size` bytes at `offset`, in whole words.
fn extend_range(end: &mut u32, offset: u32, size: u32) -> Result<()> {
    *end = offset.checked_add(size).and_then(|own| own.checked_next_multiple_of(4)).ok_or(MALFORMED)?.max(*end);
    Ok(())
}

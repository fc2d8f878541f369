//! Collects a module's types, variables, kernel signatures and specialization constants, in one non-recursive pass.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use spirant_emit::reader::{Binary, RawInstruction, decode_string};
use spirant_emit::signature::{ATTRIBUTES_STRING_PREFIX, CONSTRUCTORS_ENTRY_POINT, DESTRUCTORS_ENTRY_POINT};
use spirant_emit::spirv::{
    AddressingModel, Decoration, Dim, ExecutionMode, ExecutionModel, LinkageType, Op, StorageClass,
};

use super::attributes::Attributes;
use super::reflection::Reflection;
use crate::error::{Error, Result};
use crate::{ImageKind, Number, Param, SpecializationConstant, ValueType};

/// The size and alignment of a type, by OpenCL's rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub(crate) size: usize,
    alignment: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Type {
    Number(Number),
    Aggregate(Layout),
    Pointer(Option<StorageClass>, u32),
    Image(ImageKind),
    Sampler,
}

/// A named variable in global memory.
#[derive(Debug)]
pub(crate) struct Global {
    pub(crate) name: String,
    pub(crate) id: u32,
    pub(crate) value_type: u32,
}

/// What a launch of an OpenCL kernel must satisfy besides its signature.
#[derive(Clone, Debug)]
pub(crate) struct LaunchRequirements {
    /// One for each parameter.
    pub(crate) image_kinds: Vec<Option<ImageKind>>,
    pub(crate) attributes: Attributes,
}

#[derive(Debug, Default)]
pub(crate) struct Declarations {
    pub(crate) address_bits: u32,
    pub(crate) types: HashMap<u32, Type>,
    pub(crate) globals: Vec<Global>,
    pub(crate) has_mutable_globals: bool,
    pub(crate) kernels: Vec<(String, Vec<Param>)>,
    /// By kernel name.
    pub(crate) requirements: HashMap<String, LaunchRequirements>,
    pub(crate) imports: Vec<String>,
    /// The interface of a Vulkan module.
    pub(crate) reflection: Option<Reflection>,
    /// Each constant, with the range of its instruction in the module's words.
    pub(crate) specialization_constants: Vec<(SpecializationConstant, Range<usize>)>,
}

/// Tables that are needed only during the pass, by result id.
#[derive(Default)]
struct ParseState {
    names: HashMap<u32, String>,
    import_names: HashMap<u32, String>,
    spec_ids: HashMap<u32, u32>,
    packed_ids: HashSet<u32>,
    constant_variable_ids: HashSet<u32>,
    builtin_ids: HashSet<u32>,
    array_lengths: HashMap<u32, usize>,
    entry_points: Vec<(u32, String)>,
    parameter_types: HashMap<u32, Vec<u32>>,
    sub_group_sizes: HashMap<u32, u32>,
    /// By kernel name.
    attributes: HashMap<String, Attributes>,
    current_function: u32,
    is_vulkan: bool,
}

impl Declarations {
    pub(crate) fn from_binary(binary: &Binary) -> Result<Self> {
        let (mut declarations, mut state) = (Self::default(), ParseState::default());
        for instruction in binary.instructions() {
            let Some(op) = instruction.opcode().op() else { continue };
            state.record_annotation(op, instruction.operands());
            declarations.record_specialization_constant(op, instruction, &state);
            declarations.record_instruction(op, instruction.operands(), &mut state);
        }
        if state.is_vulkan {
            let reflection = Reflection::from_binary(binary)?;
            let kernels = reflection
                .kernels
                .iter()
                .filter(|kernel| ![CONSTRUCTORS_ENTRY_POINT, DESTRUCTORS_ENTRY_POINT].contains(&&*kernel.name));
            let kernels = kernels.map(|kernel| (kernel.name.clone(), kernel.list_parameters()));
            (declarations.kernels, declarations.has_mutable_globals) = (kernels.collect(), reflection.has_mutable_data);
            declarations.reflection = Some(reflection);
        } else if declarations.address_bits == 0 {
            return Err(Error::InvalidModule(
                "expected the addressing model Physical32 or Physical64, or PhysicalStorageBuffer64",
            ));
        }
        for (function, name) in state.entry_points {
            let types = state.parameter_types.get(&function);
            let types = types.ok_or(Error::InvalidModule("an OpEntryPoint does not name an OpFunction"))?;
            let get_image_kind =
                |ty| if let Some(&Type::Image(kind)) = declarations.types.get(ty) { Some(kind) } else { None };
            let mut attributes = state.attributes.get(&name).copied().unwrap_or_default();
            attributes.sub_group_size = state.sub_group_sizes.get(&function).copied();
            let requirements =
                LaunchRequirements { image_kinds: types.iter().map(get_image_kind).collect(), attributes };
            declarations.requirements.insert(name.clone(), requirements);
            let parameters = types.iter().map(|&ty| declarations.classify_parameter(ty)).collect();
            declarations.kernels.push((name, parameters));
        }
        Ok(declarations)
    }

    fn record_instruction(&mut self, op: Op, operands: &[u32], state: &mut ParseState) {
        const PHYSICAL_32: u32 = AddressingModel::Physical32 as u32;
        const PHYSICAL_64: u32 = AddressingModel::Physical64 as u32;
        const STORAGE_BUFFER_64: u32 = AddressingModel::PhysicalStorageBuffer64 as u32;
        match (op, operands) {
            (Op::MemoryModel, [STORAGE_BUFFER_64, ..]) => state.is_vulkan = true,
            (Op::MemoryModel, [PHYSICAL_32, ..]) => self.address_bits = 32,
            (Op::MemoryModel, [PHYSICAL_64, ..]) => self.address_bits = 64,
            (Op::Constant | Op::SpecConstant, [_, id, value] | [_, id, value, 0]) => {
                state.array_lengths.insert(*id, *value as usize);
            }
            (Op::Variable | Op::UntypedVariableKHR, [pointer_type, id, ..]) => {
                self.record_variable(*pointer_type, *id, state);
            }
            (Op::Function, [_, id, ..]) => {
                state.current_function = *id;
                state.parameter_types.insert(*id, Vec::new());
            }
            (Op::FunctionParameter, [ty, _]) => {
                state.parameter_types.entry(state.current_function).or_default().push(*ty);
            }
            (Op::FunctionCall, [_, _, callee, ..]) => self.imports.extend(state.import_names.remove(callee)),
            (_, [id, rest @ ..]) => self.types.extend(self.decode_type(op, *id, rest, state).map(|ty| (*id, ty))),
            _ => {}
        }
    }

    fn record_variable(&mut self, pointer_type: u32, id: u32, state: &mut ParseState) {
        use StorageClass::{CrossWorkgroup, UniformConstant};
        let Some(&Type::Pointer(Some(class @ (CrossWorkgroup | UniformConstant)), value_type)) =
            self.types.get(&pointer_type)
        else {
            return;
        };
        if state.builtin_ids.contains(&id) {
            return;
        }
        self.imports.extend(state.import_names.remove(&id));
        if class == CrossWorkgroup {
            self.has_mutable_globals |= !state.constant_variable_ids.contains(&id);
            self.globals.extend(state.names.remove(&id).map(|name| Global { name, id, value_type }));
        }
    }

    fn record_specialization_constant(&mut self, op: Op, instruction: RawInstruction, state: &ParseState) {
        let (id, value_type, bits) = match (op, instruction.operands()) {
            (Op::SpecConstantFalse, [_, id]) => (id, Some(Number::BOOL), 0),
            (Op::SpecConstantTrue, [_, id]) => (id, Some(Number::BOOL), 1),
            (Op::SpecConstant, [ty, id, low]) => (id, self.get_number(*ty), u64::from(*low)),
            (Op::SpecConstant, [ty, id, low, high]) => {
                (id, self.get_number(*ty), u64::from(*high) << 32 | u64::from(*low))
            }
            _ => return,
        };
        if let (Some(&spec_id), Some(value_type)) = (state.spec_ids.get(id), value_type) {
            let word_range = instruction.word_offset()..instruction.word_offset() + instruction.words().len();
            self.specialization_constants.push((SpecializationConstant::new(spec_id, value_type, bits), word_range));
        }
    }

    /// Returns the type that an instruction declares, if the host can store or pass it.
    fn decode_type(&self, op: Op, id: u32, operands: &[u32], state: &ParseState) -> Option<Type> {
        Some(match (op, operands) {
            (Op::TypeInt | Op::TypeFloat, [bits @ 1..=64, ..]) => {
                Type::Number(Number { float: op == Op::TypeFloat, bits: *bits as u16, lanes: 1 })
            }
            (Op::TypeVector, [element, lanes]) => {
                Type::Number(Number { lanes: (*lanes).try_into().ok()?, ..self.get_number(*element)? })
            }
            (Op::TypeArray, [element, length]) => {
                let Layout { size, alignment } = self.get_layout(*element)?;
                Type::Aggregate(Layout { size: size.checked_mul(*state.array_lengths.get(length)?)?, alignment })
            }
            (Op::TypeStruct, members) => {
                Type::Aggregate(self.compute_struct_layout(members, state.packed_ids.contains(&id))?)
            }
            (Op::TypePointer, [class, pointee]) => Type::Pointer(StorageClass::from_u32(*class), *pointee),
            (Op::TypeForwardPointer | Op::TypeUntypedPointerKHR, [class]) => {
                Type::Pointer(StorageClass::from_u32(*class), 0)
            }
            (Op::TypeImage, &[_, dim, _, arrayed, 0, ..]) => Type::Image(match (Dim::from_u32(dim)?, arrayed) {
                (Dim::Dim1D, 0) => ImageKind::Image1d,
                (Dim::Dim1D, _) => ImageKind::Image1dArray,
                (Dim::DimBuffer, 0) => ImageKind::Image1dBuffer,
                (Dim::Dim2D, 0) => ImageKind::Image2d,
                (Dim::Dim2D, _) => ImageKind::Image2dArray,
                (Dim::Dim3D, 0) => ImageKind::Image3d,
                _ => return None,
            }),
            (Op::TypeSampler, []) => Type::Sampler,
            _ => return None,
        })
    }

    fn compute_struct_layout(&self, members: &[u32], is_packed: bool) -> Option<Layout> {
        let mut layout = Layout { size: 0, alignment: 1 };
        for &member in members {
            let Layout { size, alignment } = self.get_layout(member)?;
            let alignment = if is_packed { 1 } else { alignment };
            layout.size = layout.size.checked_next_multiple_of(alignment)?.checked_add(size)?;
            layout.alignment = layout.alignment.max(alignment);
        }
        Some(Layout { size: layout.size.checked_next_multiple_of(layout.alignment)?, ..layout })
    }

    pub(crate) fn get_layout(&self, ty: u32) -> Option<Layout> {
        let size = match self.types.get(&ty)? {
            Type::Number(number) => number.size(),
            Type::Pointer(..) => self.address_bits as usize / 8,
            Type::Aggregate(layout) => return Some(*layout),
            Type::Image(_) | Type::Sampler => return None,
        };
        Some(Layout { size, alignment: size })
    }

    fn get_number(&self, ty: u32) -> Option<Number> {
        match self.types.get(&ty)? {
            Type::Number(number) => Some(*number),
            _ => None,
        }
    }

    fn classify_parameter(&self, ty: u32) -> Param {
        use StorageClass::{CrossWorkgroup, Function, UniformConstant, Workgroup};
        match self.types.get(&ty) {
            Some(Type::Number(number)) => Param::Value(ValueType::Number(*number)),
            Some(Type::Aggregate(layout)) => Param::Value(ValueType::Aggregate(layout.size)),
            // The only private pointer that a kernel may take is a `ByVal` one.
            Some(Type::Pointer(Some(Function), pointee)) => Param::Value(
                self.get_layout(*pointee).map_or(ValueType::Unknown, |layout| ValueType::Aggregate(layout.size)),
            ),
            Some(Type::Pointer(Some(CrossWorkgroup | UniformConstant), pointee)) => {
                Param::Buffer(self.get_number(*pointee))
            }
            Some(Type::Pointer(Some(Workgroup), _)) => Param::Local,
            Some(Type::Image(_)) => Param::Image,
            Some(Type::Sampler) => Param::Sampler,
            Some(Type::Pointer(..)) | None => Param::Unsupported,
        }
    }
}

impl ParseState {
    /// Records entry points, names and decorations, which precede the definitions that they refer to.
    fn record_annotation(&mut self, op: Op, operands: &[u32]) {
        const KERNEL: u32 = ExecutionModel::Kernel as u32;
        const SUBGROUP_SIZE: u32 = ExecutionMode::SubgroupSize as u32;
        match (op, operands) {
            (Op::EntryPoint, [KERNEL, function, name @ ..]) => self.entry_points.push((*function, decode_string(name))),
            (Op::ExecutionMode, &[function, SUBGROUP_SIZE, size]) => _ = self.sub_group_sizes.insert(function, size),
            (Op::String, [_, text @ ..]) => {
                let text = decode_string(text);
                let parts = text.strip_prefix(ATTRIBUTES_STRING_PREFIX).and_then(|rest| rest.split_once('.'));
                self.attributes
                    .extend(parts.map(|(attributes, name)| (name.to_owned(), Attributes::parse(attributes))));
            }
            (Op::Name, [id, name @ ..]) => _ = self.names.insert(*id, decode_string(name)),
            (Op::Decorate, [id, decoration, literals @ ..]) => match (Decoration::from_u32(*decoration), literals) {
                (Some(Decoration::LinkageAttributes), [name @ .., linkage]) => {
                    // Decorations follow names, so the linkage name takes precedence.
                    self.names.insert(*id, decode_string(name));
                    if *linkage == LinkageType::Import as u32 {
                        self.import_names.insert(*id, decode_string(name));
                    }
                }
                (Some(Decoration::SpecId), [spec_id]) => _ = self.spec_ids.insert(*id, *spec_id),
                (Some(Decoration::CPacked), _) => _ = self.packed_ids.insert(*id),
                (Some(Decoration::Constant), _) => _ = self.constant_variable_ids.insert(*id),
                (Some(Decoration::BuiltIn), _) => _ = self.builtin_ids.insert(*id),
                _ => {}
            },
            (Op::GroupDecorate, [group, targets @ ..]) => {
                for ids in [&mut self.packed_ids, &mut self.constant_variable_ids] {
                    if ids.contains(group) {
                        ids.extend(targets);
                    }
                }
            }
            _ => {}
        }
    }
}

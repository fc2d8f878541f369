//! Defines the arrays and constants that functions refer to.

use crate::select::globals::GlobalEmitter;
use crate::select::globals::variables::DEFAULT_DYNAMIC_LOCAL_BYTES;
use crate::vulkan::interface::{
    DataBuffer, DescriptorType, PRINTF_BUFFER_BINDING, PrintfFormat, UNIFORM_BUFFER_BINDING, ZERO_INITIALIZE_FEATURE,
    get_spec_id,
};
use hashbrown::HashSet;
use spirant_emit::spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};
use spirant_emit::{Id, Section};
use spirant_ir::{ProgramFeatures, Result, Ty, decode_little_endian};
use spirant_link::{Program, Symbol};
use spirant_passes::vulkan::data::DataLayout;
use spirant_passes::vulkan::interface::{ArgumentLayout, MODULE_CONSTANT_BYTES, UNIFORM_STRIDE};
use spirant_passes::vulkan::layout::{LocalLayout, StackLayout};
use spirant_passes::vulkan::{Array, LocalSize, PrintfLayout, SpecConstant, VulkanSymbol};
use spirant_passes::{ProgramContext, SyntheticSymbol};
use std::collections::BTreeMap;

/// The layout of the memory that functions share, and the state of emitting it.
#[derive(Default)]
#[allow(missing_docs)]
pub struct ModuleLayout {
    pub stack: StackLayout,
    pub local: LocalLayout,
    pub data: DataLayout,
    /// The work-group size if the host sets none.
    pub default_work_group_size: [u32; 3],
    /// The specialization constants that are defined so far.
    pub spec_constants: HashSet<SpecConstant>,
    pub printf_formats: Vec<PrintfFormat>,
    pub optional_bindings: BTreeMap<u32, DescriptorType>,
}

impl ModuleLayout {
    /// Moves the data buffer out, as the report describes it.
    pub(crate) fn take_data_buffer(&mut self, program: &Program) -> Option<DataBuffer> {
        let DataLayout { bytes, relocations, offsets, is_mutable, align } = std::mem::take(&mut self.data);
        let name_variable =
            |(symbol, offset)| (String::from_utf8_lossy(program.output_name(symbol)).into_owned(), offset);
        let mut variables: Vec<_> = offsets.into_iter().map(name_variable).collect();
        variables.sort_unstable_by_key(|variable| variable.1);
        (!variables.is_empty()).then(|| DataBuffer {
            bytes,
            alignment: align.bytes(),
            is_mutable,
            relocations,
            variables,
        })
    }
}

impl GlobalEmitter<'_, '_> {
    /// Emits what every Vulkan module has. The `WorkgroupSize` constant applies to all entry points.
    pub fn emit_vulkan_prologue(&mut self, layout: &mut ModuleLayout) -> Result<()> {
        if self.session.features.contains(ProgramFeatures::SYNCHRONIZATION) {
            self.out.require(Capability::VulkanMemoryModel);
        }
        let sizes = [0, 1, 2].map(|dimension| self.get_spec_constant(SpecConstant::WorkgroupSize(dimension), layout));
        let (ty, id) = (self.get_value_type(Ty::I32.with_lanes(3))?, self.out.id());
        self.out.inst(Section::Globals, Op::SpecConstantComposite, |o| _ = o.ids(&[ty, id]).ids(&sizes));
        self.decorate(id, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as u32]);
        Ok(())
    }

    /// Defines the current symbol, which is a global variable or a synthetic variable or constant.
    pub fn emit_vulkan_symbol(&mut self, layout: &mut ModuleLayout) -> Result<()> {
        let symbol = self.symbol;
        let offset = match self.session.synthetic_symbols.get(symbol) {
            Some(SyntheticSymbol::BuiltinVariable(builtin, ty)) => {
                let ty = self.get_value_type(ty)?;
                let id = self.define_logical_variable(StorageClass::Input, ty, None);
                self.decorate(id, Decoration::BuiltIn, &[builtin]);
                return Ok(());
            }
            Some(SyntheticSymbol::Vulkan(VulkanSymbol::Array { array, element })) => {
                return self.define_array(array, element, layout);
            }
            Some(SyntheticSymbol::Vulkan(VulkanSymbol::SpecConstant(constant))) => {
                self.get_spec_constant(constant, layout);
                return Ok(());
            }
            Some(SyntheticSymbol::Vulkan(VulkanSymbol::GroupScratch(element))) => {
                return self.define_group_scratch(element, layout);
            }
            Some(SyntheticSymbol::Vulkan(VulkanSymbol::Image { binding, ty, channel_type, is_optional })) => {
                layout.optional_bindings.extend(is_optional.then(|| (binding, ty.descriptor_type())));
                return self.define_image(binding, ty, channel_type);
            }
            Some(SyntheticSymbol::Vulkan(VulkanSymbol::PrintfBuffer)) => {
                let variable = self.define_block(StorageClass::StorageBuffer, Ty::I32, None)?;
                self.bind_descriptor(variable, PRINTF_BUFFER_BINDING);
                return Ok(());
            }
            Some(SyntheticSymbol::Vulkan(VulkanSymbol::Printf(last))) => {
                layout.printf_formats.push(describe_format(self.session, last));
                LocalSize { static_bytes: layout.printf_formats.len() as u32, slots: 0 }
            }
            Some(SyntheticSymbol::Vulkan(VulkanSymbol::DynamicOffset(preceding))) => preceding,
            _ => match layout.stack.offsets.get(&symbol).or_else(|| layout.data.offsets.get(&symbol)) {
                Some(&static_bytes) => LocalSize { static_bytes, slots: 0 },
                None => layout.local.offsets.get(&symbol).copied().unwrap_or_default(),
            },
        };
        let (ty, id) = (self.get_value_type(Ty::I32)?, self.get_own_id());
        if offset.slots == 0 {
            self.out.inst(Section::Globals, Op::Constant, |o| _ = o.ids(&[ty, id]).word(offset.static_bytes));
        } else {
            let end = self.declare_local_size(offset, layout);
            let operands = self.declare_slot_factors(end);
            self.out.inst(Section::Globals, Op::SpecConstantOp, |o| {
                _ = o.ids(&[ty, id]).word(Op::IMul as u32).ids(&operands)
            });
        }
        if self.session.global(symbol).is_some() {
            self.emit_own_name(id);
        }
        Ok(())
    }

    /// Returns the id of a specialization constant, which it defines on first use.
    fn get_spec_constant(&mut self, constant: SpecConstant, layout: &mut ModuleLayout) -> Id {
        let symbol = self.session.intern_vulkan_symbol(VulkanSymbol::SpecConstant(constant));
        let id = self.out.symbol(symbol.0);
        if layout.spec_constants.insert(constant) {
            let default = match constant {
                SpecConstant::WorkgroupSize(dimension) => layout.default_work_group_size[usize::from(dimension)],
                SpecConstant::WorkDim => 3,
                SpecConstant::DynamicLocalBytes(0) => DEFAULT_DYNAMIC_LOCAL_BYTES,
                SpecConstant::DynamicLocalBytes(_) => 0,
            };
            let ty = self.declare_u32_type();
            self.out.inst(Section::Globals, Op::SpecConstant, |o| _ = o.ids(&[ty, id]).word(default));
            self.decorate(id, Decoration::SpecId, &[get_spec_id(constant)]);
        }
        id
    }

    fn declare_u32_operation(&mut self, op: Op, operands: &[Id]) -> Id {
        let ty = self.declare_u32_type();
        self.declare_constant_op(op, ty, operands)
    }

    fn divide_rounding_up(&mut self, dividend: Id, divisor: u32) -> Id {
        let (addend, divisor) = (self.declare_u32(divisor - 1), self.declare_u32(divisor));
        let sum = self.declare_u32_operation(Op::IAdd, &[dividend, addend]);
        self.declare_u32_operation(Op::UDiv, &[sum, divisor])
    }

    /// Returns two constants whose product is the offset of a slot that follows `end`.
    fn declare_slot_factors(&mut self, end: Id) -> [Id; 2] {
        [self.divide_rounding_up(end, LocalSize::SLOT_ALIGNMENT), self.declare_u32(LocalSize::SLOT_ALIGNMENT)]
    }

    /// Returns a constant that is `size` in bytes.
    fn declare_local_size(&mut self, size: LocalSize, layout: &mut ModuleLayout) -> Id {
        let mut end = self.declare_u32(size.static_bytes);
        for (index, slot) in size.iter_slots().enumerate() {
            if index > 0 {
                let operands = self.declare_slot_factors(end);
                end = self.declare_u32_operation(Op::IMul, &operands);
            }
            let bytes = self.get_spec_constant(SpecConstant::DynamicLocalBytes(slot), layout);
            end = self.declare_u32_operation(Op::IAdd, &[end, bytes]);
        }
        end
    }

    /// Returns the length of an array of `size` bytes, which is at least 1.
    fn declare_array_length(&mut self, size: LocalSize, element: Ty, layout: &mut ModuleLayout) -> Result<Id> {
        let element_size = self.pool.alloc_size(element) as u32;
        if size.slots == 0 {
            return Ok(self.declare_u32(size.static_bytes.div_ceil(element_size).max(1)));
        }
        let bytes = self.declare_local_size(size, layout);
        let (length, zero, one) =
            (self.divide_rounding_up(bytes, element_size), self.declare_u32(0), self.declare_u32(1));
        let bool_type = self.get_value_type(Ty::I1)?;
        let is_empty = self.declare_constant_op(Op::IEqual, bool_type, &[length, zero]);
        Ok(self.declare_u32_operation(Op::Select, &[is_empty, one, length]))
    }

    pub(super) fn define_logical_variable(&mut self, class: StorageClass, pointee: Id, initializer: Option<Id>) -> Id {
        let (ty, id) =
            (self.out.declare(Op::TypePointer, None, |o| _ = o.word(class as u32).id(pointee)), self.get_own_id());
        self.out.inst(Section::Globals, Op::Variable, |o| {
            _ = o.ids(&[ty, id]).word(class as u32).ids(initializer.as_slice())
        });
        id
    }

    fn define_array(&mut self, array: Array, element: Ty, layout: &mut ModuleLayout) -> Result<()> {
        let from_bytes = |static_bytes| LocalSize { static_bytes, slots: 0 };
        let (size, is_zeroed) = match array {
            Array::PushConstants(kernel) | Array::Uniforms(kernel) => return self.define_argument_block(array, kernel),
            Array::Table(variable) => return self.define_table(variable, element),
            Array::Stack => (from_bytes(layout.stack.size), false),
            Array::ModuleConstants => (from_bytes(MODULE_CONSTANT_BYTES), false),
            Array::SharedLocal => (layout.local.size, layout.local.is_zeroed),
            Array::Local { size, is_zeroed, .. } => (size, is_zeroed),
        };
        let operands = [self.get_value_type(element)?, self.declare_array_length(size, element, layout)?];
        let ty = self.out.declare(Op::TypeArray, None, |o| _ = o.ids(&operands));
        let initializer = is_zeroed.then(|| {
            self.session.lock_host_interface().device_features.insert(ZERO_INITIALIZE_FEATURE);
            self.declare_null(ty)
        });
        self.define_logical_variable(array.storage_class(), ty, initializer);
        Ok(())
    }

    fn define_group_scratch(&mut self, element: Ty, layout: &mut ModuleLayout) -> Result<()> {
        let [x, y, z] =
            [0, 1, 2].map(|dimension| self.get_spec_constant(SpecConstant::WorkgroupSize(dimension), layout));
        let area = self.declare_u32_operation(Op::IMul, &[x, y]);
        let operands = [self.get_value_type(element)?, self.declare_u32_operation(Op::IMul, &[area, z])];
        let ty = self.out.declare(Op::TypeArray, None, |o| _ = o.ids(&operands));
        self.define_logical_variable(StorageClass::Workgroup, ty, None);
        Ok(())
    }

    fn define_table(&mut self, variable: Symbol, element: Ty) -> Result<()> {
        let (mut bytes, size) =
            (DataLayout::serialize_table(self.session, variable)?, self.pool.alloc_size(element) as usize);
        bytes.resize(bytes.len().max(1).next_multiple_of(size), 0);
        let (element_type, mut elements) = (self.get_value_type(element)?, Vec::new());
        for chunk in bytes.chunks(size) {
            let lanes = chunk.chunks(element.bits() as usize / 8).take(element.lanes().max(1) as usize);
            let lanes = lanes.map(|lane| self.get_number(element.scalar(), decode_little_endian(lane)));
            let lanes = lanes.collect::<Result<Vec<_>>>()?;
            elements.push(if element.is_vector() { self.declare_composite(element_type, &lanes) } else { lanes[0] });
        }
        let operands = [element_type, self.declare_u32(elements.len() as u32)];
        let ty = self.out.declare(Op::TypeArray, None, |o| _ = o.ids(&operands));
        let initializer = self.declare_composite(ty, &elements);
        let (id, session) = (self.define_logical_variable(StorageClass::Private, ty, Some(initializer)), self.session);
        self.emit_name(id, session.output_name(variable));
        Ok(())
    }

    fn define_argument_block(&mut self, array: Array, kernel: Symbol) -> Result<()> {
        let (arguments, class) = (ArgumentLayout::compute(self.session, kernel)?, array.storage_class());
        if class == StorageClass::Uniform {
            let element = Ty::I32.with_lanes(UNIFORM_STRIDE / 4);
            let variable = self.define_block(class, element, Some(arguments.uniform_bytes))?;
            self.bind_descriptor(variable, UNIFORM_BUFFER_BINDING);
            return Ok(());
        }
        self.define_block(class, Ty::I32, Some(arguments.push_constant_bytes)).map(drop)
    }
}

/// Returns the format whose list of arguments ends with `last`.
fn describe_format(context: &ProgramContext, last: PrintfLayout) -> PrintfFormat {
    let (mut node, mut format) =
        (Some(VulkanSymbol::Printf(last)), PrintfFormat { text: String::new(), argument_sizes: Vec::new() });
    while let Some(VulkanSymbol::Printf(layout)) = node.take() {
        match layout {
            PrintfLayout::Argument { preceding, size } => {
                format.argument_sizes.push(size);
                node = context.get_vulkan_symbol(preceding);
            }
            PrintfLayout::Format(literal) => format.text.extend(literal.and_then(|it| it.get_text(context))),
        }
    }
    format.argument_sizes.reverse();
    format
}

//! Selects the operations that name a SPIR-V instruction. Builtin expansion has checked their operands.

use crate::opencl::pointers::is_read_only;
use crate::select::constants::pointers::Pointer;
use crate::select::function::FunctionSelector;
use spirant_emit::spirv::{BuiltIn, Capability, Decoration, Op, OpenclStd100Op, StorageClass};
use spirant_emit::{Extension, Id, Opcode, Section, Version, Word};
use spirant_ir::{Op as IrOp, PointerStorage, Result, SpirvOp, Ty, Value, ValueKind, bail, error};
use spirant_passes::SyntheticSymbol;
use spirant_passes::builtins::{DirectCall, get_matrix_component, get_string_literal, is_atomic_instruction};
use spirant_passes::vulkan::is_synchronization;

/// `OpAbortKHR`, which the `spirv` crate does not name yet.
const ABORT: u16 = 5121;

/// Whether `op` is selected as a block terminator, which replaces the `unreachable` that follows it.
pub fn is_abort(op: IrOp) -> bool {
    op == IrOp::Spirv(SpirvOp::Core(ABORT))
}

impl<'s, 'm> FunctionSelector<'s, 'm> {
    pub fn select_builtin_load(&mut self, variable: u32, ty: Ty) -> Result<Id> {
        let variable = BuiltIn::from_u32(variable).ok_or_else(|| error!(Invalid, "unknown BuiltIn {variable}"))?;
        let pointer = self.reference_builtin_variable(variable, ty)?;
        self.emit_value(Op::Load, ty, &[pointer])
    }

    pub fn select_typed_pointer(&mut self, value: Value, pointee: Ty, storage: PointerStorage) -> Result<Id> {
        let pointer = match storage {
            PointerStorage::Any | PointerStorage::Writable => self.get_pointer_to(value, pointee),
            PointerStorage::Constant => self.select_constant_string(value),
            PointerStorage::Private => self.get_pointer_as(value, StorageClass::Function, pointee),
            PointerStorage::Global => self.get_pointer_as(value, StorageClass::CrossWorkgroup, pointee),
            PointerStorage::Local => self.get_pointer_as(value, StorageClass::Workgroup, pointee),
            PointerStorage::Generic => self.get_pointer_as(value, StorageClass::Generic, pointee),
        }?;
        if storage == PointerStorage::Writable && is_read_only(pointer.class) {
            bail!(Invalid, "expected a pointer to writable memory, found storage class {:?}", pointer.class);
        }
        Ok(self.set_result_pointer(pointer))
    }

    /// Returns a pointer to the first byte of the global `literal` if that is in constant memory, or else of its copy.
    fn select_constant_string(&mut self, literal: Value) -> Result<Pointer> {
        let global =
            self.pool.as_global(literal).ok_or_else(|| error!(Invalid, "expected a global, found {literal:?}"))?;
        let class = StorageClass::UniformConstant;
        if self.resolve_global(global)?.class == class {
            return self.get_pointer_to(literal, Ty::I8);
        }
        let length = get_string_literal(self.module, global).unwrap_or_default().len();
        let pointee = self.pool.array(Ty::I8, length as u64)?;
        let copy = SyntheticSymbol::ConstantString(self.session.units()[self.unit].symbol(global));
        let copy = self.session.synthetic_symbols.intern(copy);
        let id = self.reference_symbol(copy);
        self.emit_pointer_casts(Pointer { id, class, pointee }, class, Ty::I8)
    }

    /// Selects a builtin call that was not expanded.
    pub fn select_direct_call(&mut self, call: DirectCall, ty: Ty, args: &[Value]) -> Result<Option<Id>> {
        let (op, pointer, literal, returns_condition) = match call {
            DirectCall::Instruction { op, pointer, literal, returns_condition } => {
                (op, pointer, literal, returns_condition)
            }
            DirectCall::VariableLane(variable) => {
                let vector = self.select_builtin_load(variable, ty.with_lanes(3))?;
                let (lane, ty, result) =
                    (self.pool.as_bits(args[0]).unwrap_or(0), self.get_value_type(ty)?, self.out.id());
                self.out.code(Op::CompositeExtract, [ty, result, vector], [lane as u32]);
                return Ok(Some(result));
            }
        };
        let words = self.arena.alloc_slice_fill_copy(args.len() + usize::from(literal.is_some()), Word::Literal(0));
        for (word, &arg) in words.iter_mut().zip(args.iter().chain(&literal)) {
            *word = match pointer.filter(|_| self.type_of(arg).is_ptr()) {
                Some((pointee, storage)) => Word::Id(self.select_typed_pointer(arg, pointee, storage)?),
                None => self.select_operand(arg)?,
            };
        }
        if !returns_condition {
            return self.emit_spirv_op(op, ty, words);
        }
        let Some(condition) = self.emit_spirv_op(op, ty.with_scalar(Ty::I1), words)? else { return Ok(None) };
        let true_bits = if ty.is_vector() { u64::MAX } else { 1 };
        let operands = [condition, self.get_number(ty, true_bits)?, self.get_number(ty, 0)?];
        self.emit_value(Op::Select, ty, &operands).map(Some)
    }

    pub fn select_spirv_op(&mut self, op: SpirvOp, ty: Ty, operands: &[Value]) -> Result<Option<Id>> {
        match op {
            SpirvOp::Core(opcode) => self.select_core_op(Opcode(opcode), ty, operands),
            _ => {
                if op == SpirvOp::OpenCl(OpenclStd100Op::printf as u16)
                    && self.get_pointer(operands[0])?.class != StorageClass::UniformConstant
                {
                    self.out.require_extension(Extension::SPV_EXT_relaxed_printf_string_address_space);
                }
                let words = self.select_operands(operands)?;
                self.emit_spirv_op(op, ty, words)
            }
        }
    }

    /// Handles the instructions that are declarations, have a type as an operand, or have requirements that the
    /// emitter cannot infer.
    fn select_core_op(&mut self, mut opcode: Opcode, ty: Ty, mut operands: &[Value]) -> Result<Option<Id>> {
        match opcode.op() {
            Some(Op::SpecConstant) => return self.define_spec_constant(ty, operands[0], operands[1]).map(Some),
            Some(op @ Op::SpecConstantComposite) => {
                let members = self.select_operands(operands)?;
                return self.define_global(op, ty, members).map(Some);
            }
            Some(op @ Op::ConstantSampler) => {
                let (ty, literals) = (self.get_value_type(ty)?, self.select_operands(operands)?);
                return Ok(Some(self.out.declare(op, Some(ty), |words| _ = words.mixed(literals))));
            }
            Some(op @ Op::CooperativeMatrixLengthKHR) => {
                let matrix_type = self.get_operand_type(operands[0])?;
                return self.emit_value(op, ty, &[matrix_type]).map(Some);
            }
            Some(op @ (Op::AccessChain | Op::GenericCastToPtrExplicit)) => {
                return self.select_pointer_op(op, operands).map(Some);
            }
            // Both pointers are `Op::TypedPointer`s of one type.
            Some(op @ Op::Select) if ty.is_ptr() => {
                let (condition, first, second) =
                    (self.get_value_id(operands[0])?, self.get_pointer(operands[1])?, self.get_pointer(operands[2])?);
                let ty = self.get_pointer_type(first.class, first.pointee)?;
                let id = self.out.value(op, ty, &[condition, first.id, second.id]);
                return Ok(Some(self.set_result_pointer(Pointer { id, ..first })));
            }
            Some(Op::ExtInst) => return self.select_shader_op(ty, operands),
            Some(op) if self.is_vulkan() && (Op::ReadPipe..=Op::BuildNDRange).contains(&op) => {
                bail!(Unsupported, "Op{op:?} is unsupported on Vulkan, which has neither pipes nor device-side enqueue")
            }
            Some(op) if self.is_vulkan() && !is_synchronization(op) => {
                self.require_instruction_features(op, ty, operands)
            }
            Some(Op::GroupNonUniformBroadcast) if !operands[2].is_constant() => self.out.require_version(Version::V1_5),
            Some(op) if self.is_vulkan() => {
                return self.select_synchronization(op, ty, operands);
            }
            Some(op) if is_atomic_instruction(op) => {
                let pointer = self.get_pointer(operands[0])?;
                self.properties.has_generic_atomics |= pointer.class == StorageClass::Generic;
                // No atomic instruction may access read-only memory, and no store can race with the load.
                if is_read_only(pointer.class) {
                    (opcode, operands) = (Op::Load.into(), &operands[..1]);
                } else if op == Op::AtomicStore && pointer.pointee.bits() == 64 {
                    self.out.require(Capability::Int64Atomics);
                }
            }
            _ if opcode.0 == ABORT => {
                let ids = [self.get_operand_type(operands[0])?, self.get_value_id(operands[0])?];
                self.emit_void(opcode, &ids);
                return Ok(None);
            }
            _ => {}
        }
        let words = self.select_operands(operands)?;
        self.emit_spirv_op(SpirvOp::Core(opcode.0), ty, words)
    }

    fn get_operand_type(&mut self, operand: Value) -> Result<Id> {
        let ty = self.type_of(operand);
        self.get_value_type(ty)
    }

    fn select_operands(&mut self, operands: &[Value]) -> Result<&'s [Word]> {
        Ok(self.arena.alloc_slice_try_fill_iter(operands.iter().map(|&operand| self.select_operand(operand)))?)
    }

    #[inline]
    fn select_operand(&mut self, operand: Value) -> Result<Word> {
        match operand.kind() {
            ValueKind::Literal(number) => Ok(Word::Literal(number)),
            _ if self.type_of(operand).is_ptr() => self.select_pointer_operand(operand).map(Word::Id),
            _ => self.get_value_id(operand).map(Word::Id),
        }
    }

    /// An `Op::TypedPointer` keeps its type, and a function stands for itself. Any other pointer points to `i8`.
    fn select_pointer_operand(&mut self, operand: Value) -> Result<Id> {
        if self.body.definition(operand).is_some_and(|inst| matches!(inst.op, IrOp::TypedPointer { .. })) {
            return self.get_pointer(operand).map(|pointer| pointer.id);
        }
        let Some(function) = self.pool.as_global(operand).filter(|&it| self.module.global(it).as_function().is_some())
        else {
            return self.get_value_id(operand);
        };
        let id = self.get_function_id(operand)?;
        // A driver finds the entry point that wraps a block's invoke function by the function's name.
        let name = self.module.name(function);
        self.emit_name(id, name);
        Ok(id)
    }

    #[inline]
    fn emit_spirv_op(&mut self, op: SpirvOp, ty: Ty, words: &[Word]) -> Result<Option<Id>> {
        let (opcode, extended) = match op {
            SpirvOp::Core(opcode) if ty == Ty::VOID => {
                self.out.inst(Section::Code, Opcode(opcode), |operands| _ = operands.mixed(words));
                return Ok(None);
            }
            SpirvOp::Core(opcode) => (Opcode(opcode), None),
            SpirvOp::Conversion { opcode, .. } => (Opcode(opcode.into()), None),
            SpirvOp::OpenCl(number) => (Op::ExtInst.into(), Some((self.import_opencl_set(), number))),
        };
        let (type_id, result) = (self.get_value_type(ty)?, self.out.id());
        self.out.inst(Section::Code, opcode, |operands| {
            operands.id(type_id).id(result);
            if let Some((set, number)) = extended {
                operands.id(set).word(number.into());
            }
            operands.mixed(words);
        });
        if let SpirvOp::Conversion { saturated, rounding, .. } = op {
            if saturated {
                self.decorate(result, Decoration::SaturatedConversion, &[]);
            }
            if let Some(rounding) = rounding {
                self.decorate(result, Decoration::FPRoundingMode, &[rounding as u32]);
            }
        }
        Ok((ty != Ty::VOID).then_some(result))
    }

    /// Selects an access chain into a cooperative matrix, or a cast to the storage class in `operands[1]`.
    fn select_pointer_op(&mut self, op: Op, operands: &[Value]) -> Result<Id> {
        let (base, second) = (self.get_pointer(operands[0])?, self.select_operand(operands[1])?);
        let (class, pointee) = match second {
            Word::Literal(class) => (StorageClass::from_u32(class).unwrap_or(base.class), base.pointee),
            Word::Id(_) => (base.class, get_matrix_component(self.pool, base.pointee).unwrap_or(base.pointee)),
        };
        let (ty, result) = (self.get_pointer_type(class, pointee)?, self.out.id());
        self.out.inst(Section::Code, op, |words| _ = words.ids(&[ty, result, base.id]).mixed(&[second]));
        Ok(self.set_result_pointer_parts(result, class, pointee))
    }

    fn define_global(&mut self, op: Op, ty: Ty, words: &[Word]) -> Result<Id> {
        let (ty, id) = (self.get_value_type(ty)?, self.out.id());
        self.out.inst(Section::Globals, op, |operands| _ = operands.id(ty).id(id).mixed(words));
        Ok(id)
    }

    /// `spec_id` and `default` are scalar constants.
    fn define_spec_constant(&mut self, ty: Ty, spec_id: Value, default: Value) -> Result<Id> {
        let [spec_id, bits] = [spec_id, default].map(|constant| self.pool.as_bits(constant).unwrap_or(0));
        let words = [bits as u32, (bits >> 32) as u32].map(Word::Literal);
        let id = match (ty, bits) {
            (Ty::I1, 0) => self.define_global(Op::SpecConstantFalse, ty, &[]),
            (Ty::I1, _) => self.define_global(Op::SpecConstantTrue, ty, &[]),
            _ => self.define_global(Op::SpecConstant, ty, &words[..ty.bits().div_ceil(32) as usize]),
        }?;
        self.decorate(id, Decoration::SpecId, &[spec_id as u32]);
        self.session.lock_host_interface().add_specialization_constant(spec_id as u32, ty, bits);
        Ok(id)
    }
}

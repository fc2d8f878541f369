//! Selects the instructions of one function.

pub mod aliasing;
pub mod arithmetic;
pub mod attachments;
pub mod calls;
pub mod composites;
pub mod control;
pub mod inline_asm;
pub mod intrinsics;
pub mod logical_memory;
pub mod loops;
pub mod memory;
pub mod pointers;
pub mod shader_arithmetic;
mod shader_intrinsics;
mod sign_operations;
mod spirv_ops;
pub mod trace;

use crate::debug::FunctionDebugInfo;
use crate::names::sanitize_name;
use crate::select::constants::ConstantLowering;
use crate::select::constants::pointers::Pointer;
use crate::select::function::calls::CalleeCache;
use crate::select::function::pointers::PointerInfo;
use crate::select::types::signatures::Signature;
use hashbrown::HashMap;
use spirant_emit::spirv::{Op, OpenclStd100Op, StorageClass};
use spirant_emit::{Id, Mark, Opcode, Section, Word};
use spirant_ir::{AttachmentKind, BlockId, Body, Cfg, Inst, MdId, Op as IrOp, Result, Ty, Value, bail, error};
use spirant_link::Symbol;
use spirant_passes::SyntheticSymbol;

/// What selection knows of a parameter or instruction.
#[derive(Clone, Copy, Default)]
pub struct ValueInfo {
    id: Option<Id>,
    /// For a typed pointer, its index in [`FunctionCache::pointers`]. Otherwise 0.
    pointer_index: u32,
}

/// The tables that are reused from function to function.
#[derive(Default)]
pub struct FunctionCache {
    callees: CalleeCache,
    /// The pointers of the current function. The first entry stands for those that are not selected yet.
    pointers: Vec<PointerInfo>,
}

impl FunctionCache {
    pub fn clear(&mut self) {
        let Self { callees, pointers } = self;
        callees.clear();
        pointers.clear();
    }
}

/// Selects one function.
pub struct FunctionSelector<'s, 'm> {
    constants: ConstantLowering<'s, 'm>,
    cache: &'s mut FunctionCache,
    debug_info: &'s mut FunctionDebugInfo,
    body: Body<'s>,
    /// By instruction index.
    values: &'s mut [ValueInfo],
    /// The pointee that the first use of each pointer needs. Few functions ask for one, so it is computed on demand.
    pointee_hints: Option<&'s [Option<Ty>]>,
    /// By instruction index, whether the bits of a float can be observed. Also computed on demand.
    observed_floats: Option<&'s [bool]>,
    /// Whether an instruction has an attachment other than a loop's.
    has_attachments: bool,
    properties: FunctionProperties,
    alias_declarations: HashMap<(Op, MdId), Option<Id>>,
    block: BlockId,
    /// The position of the next `OpVariable`.
    variables_mark: Mark,
    /// The pointer that the current instruction produces.
    result_pointer: Option<Pointer>,
}

impl<'s, 'm> std::ops::Deref for FunctionSelector<'s, 'm> {
    type Target = ConstantLowering<'s, 'm>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.constants
    }
}

impl std::ops::DerefMut for FunctionSelector<'_, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.constants
    }
}

/// The properties of a function that affect the rest of the module.
#[derive(Clone, Copy, Default)]
pub struct FunctionProperties {
    pub forbids_contraction: bool,
    pub has_generic_atomics: bool,
}

impl<'s, 'm> FunctionSelector<'s, 'm> {
    pub fn new(
        constants: ConstantLowering<'s, 'm>,
        cache: &'s mut FunctionCache,
        debug_info: &'s mut FunctionDebugInfo,
        body: Body<'s>,
    ) -> Self {
        cache.pointers.clear();
        cache.pointers.push(PointerInfo::new(StorageClass::Function, Ty::I8));
        Self {
            variables_mark: constants.out.mark(),
            values: constants.arena.alloc_slice_fill_default(body.insts.len()),
            constants,
            cache,
            debug_info,
            body,
            pointee_hints: None,
            observed_floats: None,
            has_attachments: body.metadata.attachments.iter().any(|entry| entry.1.kind != AttachmentKind::Loop),
            properties: FunctionProperties::default(),
            alias_declarations: HashMap::new(),
            block: BlockId::ENTRY,
            result_pointer: None,
        }
    }

    /// Selects a whole function.
    pub fn select_function(mut self, cfg: Cfg<'s>) -> Result<FunctionProperties> {
        let (body, constant_count) = (self.body, self.pool.constant_count());
        self.out.reserve_declarations(constant_count);

        self.track_decorations(body.metadata.attachments.iter().map(|entry| entry.1));

        let id = self.get_own_id();
        self.emit_function_name(id)?;
        let (signature, params) = {
            // A wrapper has the attachments of its kernel.
            let header = (self.symbol != self.abi.prototype)
                .then(|| self.session.get_kernel_header(self.abi.prototype))
                .flatten();
            self.emit_function_header(
                Section::Code,
                id,
                header.as_ref().map_or(body.metadata.function, |header| &header.attachments),
            )?
        };
        let cfg = if self.is_structured() { Cfg::new_structured(&body, self.arena) } else { cfg };
        let mut flow = self.assign_labels_and_phi_ids(&cfg)?;
        let mut tracer = self.create_tracer(&cfg);
        for &block in cfg.order {
            self.start_block(&mut flow, block);
            if block == BlockId::ENTRY {
                self.variables_mark = self.out.mark();
                self.bind_parameters(&signature, params);
                self.check_fault()?;
            }
            self.select_block(&mut flow, &mut tracer)?;
        }
        self.emit_phis(&flow)?;
        self.emit_void(Op::FunctionEnd, &[]);
        self.check_fault()?;
        if let Some(tracer) = tracer {
            self.emit_debug_info(tracer)?;
        }
        Ok(self.properties)
    }

    /// Emits the name and the linkage of the function. A kernel gets both from its entry point.
    fn emit_function_name(&mut self, id: Id) -> Result<()> {
        let (session, symbol) = (self.session, self.symbol);
        match session.synthetic_symbols.get(symbol) {
            Some(SyntheticSymbol::Alias { alias, .. }) => {
                self.emit_name(id, session.name(alias));
                self.emit_linkage(id, alias)
            }
            _ if self.abi.is_kernel => Ok(()),
            Some(SyntheticSymbol::Forwarder(callee)) => self.emit_linkage(id, callee),
            Some(_) => Ok(()),
            None => {
                // Drivers merge functions of one name, so this one must differ from its forwarder's.
                let mut name = self.session.get_definition_name(self.symbol);
                if self.abi.takes_trap_flag && !name.is_empty() {
                    name.to_mut().extend(b".can_trap");
                }
                let sanitized = sanitize_name(&name);
                if sanitized.as_bytes() == &*name {
                    self.emit_sanitized_name(id, &sanitized);
                }
                if self.abi.takes_trap_flag { Ok(()) } else { self.emit_linkage(id, symbol) }
            }
        }
    }

    fn bind_parameters(&mut self, signature: &Signature, ids: &[Id]) {
        for (index, &id) in ids.iter().enumerate().take(self.values.len()) {
            match self.get_params(signature)[index].pointer {
                Some((class, pointee)) => self.define_pointer(index, Some(id), class, pointee),
                None => self.values[index].id = Some(id),
            }
        }
    }

    #[inline(always)]
    pub fn type_of(&self, value: Value) -> Ty {
        self.body.type_of(self.pool, value)
    }

    /// The id of an operand, whose SPIR-V type is the value form of its type. A pointer is cast to that.
    #[inline(always)]
    pub fn get_value_id(&mut self, value: Value) -> Result<Id> {
        match value.as_inst().map(|index| self.values[index]) {
            Some(ValueInfo { id: Some(id), pointer_index: 0 }) => Ok(id),
            _ => self.get_pointer_or_constant_id(value),
        }
    }

    #[inline(never)]
    fn get_pointer_or_constant_id(&mut self, value: Value) -> Result<Id> {
        self.find_recent_constant(value).map_or_else(|| self.lower_operand(value), Ok)
    }

    #[inline(never)]
    fn lower_operand(&mut self, value: Value) -> Result<Id> {
        let ty = self.type_of(value);
        if self.is_typed_pointer(ty) {
            return Ok(self.get_pointer_as(value, self.get_storage_class(ty)?, Ty::I8)?.id);
        }
        match value.as_inst() {
            Some(index) => self.get_result_id(index),
            None => self.lower_constant(value),
        }
    }

    #[inline]
    pub fn get_result_id(&self, index: usize) -> Result<Id> {
        self.values[index].id.ok_or_else(|| error!(Unsupported, "operand %{index} has no SPIR-V result id"))
    }

    /// The ids of several operands.
    pub fn get_value_ids(&mut self, values: &[Value]) -> Result<&'s [Id]> {
        self.arena.alloc_slice_try_fill_iter(values.iter().map(|&value| self.get_value_id(value))).map(|ids| &*ids)
    }

    /// Appends an instruction that has a result, and only ids for operands.
    #[inline(always)]
    pub fn emit_value(&mut self, op: impl Into<Opcode>, ty: Ty, operands: &[Id]) -> Result<Id> {
        let (op, ty, result) = (op.into(), self.get_value_type(ty)?, self.out.id());
        match *operands {
            [first] => self.emit_fixed_length(op, [ty, result, first]),
            [first, second] => self.emit_fixed_length(op, [ty, result, first, second]),
            [first, second, third] => self.emit_fixed_length(op, [ty, result, first, second, third]),
            _ => return Ok(self.out.value(op, ty, operands)),
        }
        Ok(result)
    }

    #[inline(never)]
    fn emit_fixed_length<const N: usize>(&mut self, op: Opcode, ids: [Id; N]) {
        self.out.code(op, ids, []);
    }

    /// Appends an instruction that has no result, and only ids for operands.
    #[inline(always)]
    pub fn emit_void<const N: usize>(&mut self, op: impl Into<Opcode>, operands: &[Id; N]) {
        self.out.code(op, *operands, []);
    }

    /// Appends an instruction of `OpenCL.std`.
    pub fn emit_opencl_op(&mut self, op: OpenclStd100Op, ty: Ty, operands: &[Id]) -> Result<Id> {
        let set = self.import_opencl_set();
        self.emit_extended_op(set, op as u32, ty, operands)
    }

    /// Appends the instruction `number` of the extended instruction set `set`.
    pub fn emit_extended_op(&mut self, set: Id, number: u32, ty: Ty, operands: &[Id]) -> Result<Id> {
        let (type_id, result) = (self.get_value_type(ty)?, self.out.id());
        let head @ [ty, id, set, number] = [Word::Id(type_id), Word::Id(result), Word::Id(set), Word::Literal(number)];
        match *operands {
            [x] => self.out.append_short(Op::ExtInst, [ty, id, set, number, Word::Id(x)]),
            [x, y, z] => {
                self.out.append_short(Op::ExtInst, [ty, id, set, number, Word::Id(x), Word::Id(y), Word::Id(z)]);
            }
            _ => self.out.inst(Section::Code, Op::ExtInst, |o| _ = o.mixed(&head).ids(operands)),
        }
        Ok(result)
    }

    /// Selects an instruction other than a phi or a terminator, and records its result.
    #[inline(always)]
    pub fn select_instruction(&mut self, index: usize, inst: &Inst<'s>) -> Result<()> {
        let result = match inst.op {
            IrOp::VaArg => bail!(Unsupported, "SPIR-V has no variadic functions"),
            IrOp::Load { .. }
            | IrOp::Store { .. }
            | IrOp::Alloca { .. }
            | IrOp::Gep { .. }
            | IrOp::TypedPointer { .. }
            | IrOp::SymbolAddress(_)
                if self.is_vulkan() =>
            {
                self.select_logical_memory(inst)?
            }
            IrOp::Load { align, atomic: None } => Some(self.select_load(inst, align)?),
            IrOp::Store { align, atomic: None } => self.select_store(inst, align).map(|()| None)?,
            IrOp::Alloca { allocated, align } => Some(self.select_alloca(inst, allocated, align)?),
            IrOp::Gep { source } => Some(self.select_gep(index, inst, source)?),
            IrOp::Binary(op) => Some(self.select_binary(inst, op)?),
            IrOp::FNeg => Some(self.select_negation(inst)?),
            IrOp::Cast(op) => Some(self.select_cast(index, inst, op)?),
            IrOp::ICmp(predicate) => Some(self.select_int_comparison(inst, predicate)?),
            IrOp::FCmp(predicate) => Some(self.select_float_comparison(inst, predicate)?),
            IrOp::Select => Some(self.select_conditional(index, inst)?),
            IrOp::Freeze => unreachable!("the freeze pass removes `freeze`"),
            IrOp::Copy => Some(self.select_copy(inst.args[0])?),
            IrOp::ExtractElement | IrOp::InsertElement => Some(self.select_element_access(inst)?),
            IrOp::ShuffleVector => Some(self.select_shuffle(inst)?),
            IrOp::ExtractValue | IrOp::InsertValue => Some(self.select_member_access(inst)?),
            IrOp::Call { signature } => self.select_call(inst, signature)?,
            IrOp::Spirv(op) => self.select_spirv_op(op, inst.ty, inst.args)?,
            IrOp::TypedPointer { pointee, storage } => {
                Some(self.select_typed_pointer(inst.args[0], pointee, storage)?)
            }
            IrOp::SymbolAddress(spirant_ir::SymbolIndex(symbol)) => self.select_symbol_address(Symbol(symbol))?,
            IrOp::SymbolValue(symbol) => Some(self.reference_symbol(Symbol(symbol.0))),
            IrOp::LoadBuiltin(variable) => Some(self.select_builtin_load(variable.into(), inst.ty)?),
            IrOp::Intrinsic { id, aligns } => self.select_intrinsic(inst, id, aligns)?,
            IrOp::Load { .. } | IrOp::Store { .. } | IrOp::AtomicRmw { .. } | IrOp::CmpXchg { .. } | IrOp::Fence(_) => {
                bail!(Invalid, "the `atomics` pass left an atomic instruction")
            }
            IrOp::Debug(_)
            | IrOp::Param
            | IrOp::Phi
            | IrOp::SelectionMerge
            | IrOp::LoopMerge
            | IrOp::Br
            | IrOp::CondBr
            | IrOp::Switch
            | IrOp::Ret
            | IrOp::Unreachable => None,
        };
        if self.is_typed_pointer(inst.ty) {
            let (class, pointee) = match self.result_pointer.take() {
                Some(pointer) if Some(pointer.id) == result => (pointer.class, pointer.pointee),
                _ => (self.get_storage_class(inst.ty)?, Ty::I8),
            };
            self.define_pointer(index, result, class, pointee);
        } else {
            self.values[index].id = result;
        }
        Ok(())
    }
}

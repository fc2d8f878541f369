//! Selects the memory operations of the Vulkan target, in the forms that the `memory` pass leaves.

use crate::context::encode_alignment;
use crate::select::function::FunctionSelector;
use spirant_emit::spirv::{Capability, MemoryAccess, Op, Scope, StorageClass};
use spirant_emit::{Id, Section};
use spirant_ir::{Align, Flags, Inst, Op as IrOp, PointerStorage, ProgramFeatures, Result, Ty, Value, bail};
use spirant_link::Symbol;
use spirant_passes::vulkan::VulkanSymbol;
use spirant_passes::vulkan::interface::UNIFORM_STRIDE;

/// The device features for an atomic instruction on a type of this width: in buffers, and in workgroup memory.
const ATOMIC_FEATURES: [(AtomicKind, u32, [&str; 2]); 7] = [
    (AtomicKind::Integer, 64, ["shaderBufferInt64Atomics", "shaderSharedInt64Atomics"]),
    (AtomicKind::FloatAdd, 16, ["shaderBufferFloat16AtomicAdd", "shaderSharedFloat16AtomicAdd"]),
    (AtomicKind::FloatAdd, 32, ["shaderBufferFloat32AtomicAdd", "shaderSharedFloat32AtomicAdd"]),
    (AtomicKind::FloatAdd, 64, ["shaderBufferFloat64AtomicAdd", "shaderSharedFloat64AtomicAdd"]),
    (AtomicKind::FloatMinMax, 16, ["shaderBufferFloat16AtomicMinMax", "shaderSharedFloat16AtomicMinMax"]),
    (AtomicKind::FloatMinMax, 32, ["shaderBufferFloat32AtomicMinMax", "shaderSharedFloat32AtomicMinMax"]),
    (AtomicKind::FloatMinMax, 64, ["shaderBufferFloat64AtomicMinMax", "shaderSharedFloat64AtomicMinMax"]),
];

#[derive(Clone, Copy, PartialEq)]
enum AtomicKind {
    Integer,
    FloatAdd,
    FloatMinMax,
}

/// The address spaces of logical pointers.
const GLOBAL: Ty = Ty::ptr(1);
const CONSTANT: Ty = Ty::ptr(2);
const LOCAL: Ty = Ty::ptr(3);

impl FunctionSelector<'_, '_> {
    /// Selects an alloca, a load, a store, or an instruction that makes a logical pointer.
    #[inline(never)]
    pub fn select_logical_memory(&mut self, inst: &Inst) -> Result<Option<Id>> {
        Ok(Some(match inst.op {
            IrOp::Alloca { allocated, .. } => {
                let ty = self.get_logical_pointer_type(StorageClass::Function, allocated)?;
                self.emit_local_variable(ty)
            }
            IrOp::SymbolAddress(symbol) if self.session.get_vulkan_symbol(Symbol(symbol.0)).is_some() => {
                self.reference_symbol(Symbol(symbol.0))
            }
            IrOp::Gep { source } => self.select_element_pointer(source, inst.args[0], inst.args[1])?,
            IrOp::TypedPointer { pointee, storage: PointerStorage::Global } => {
                match pointee.bits() {
                    8 => self.out.require(Capability::StorageBuffer8BitAccess),
                    16 => self.out.require(Capability::StorageBuffer16BitAccess),
                    _ => {}
                }
                let ty = self.get_logical_pointer_type(StorageClass::PhysicalStorageBuffer, pointee)?;
                let address = self.get_value_id(inst.args[0])?;
                self.out.value(Op::ConvertUToPtr, ty, &[address])
            }
            IrOp::TypedPointer { .. } => self.get_value_id(inst.args[0])?,
            IrOp::Load { align, .. } => {
                let ids = [self.get_value_type(inst.ty)?, self.out.id(), self.get_value_id(inst.args[0])?];
                self.emit_logical_access(Op::Load, &ids, self.type_of(inst.args[0]), align, inst.flags);
                ids[1]
            }
            IrOp::Store { align, .. } => {
                let ids = [self.get_value_id(inst.args[1])?, self.get_value_id(inst.args[0])?];
                self.emit_logical_access(Op::Store, &ids, self.type_of(inst.args[1]), align, inst.flags);
                return Ok(None);
            }
            // The address of a function is only a callee.
            _ => return Ok(None),
        }))
    }

    fn get_logical_pointer_type(&mut self, class: StorageClass, pointee: Ty) -> Result<Id> {
        let pointee = self.get_value_type(pointee)?;
        Ok(self.out.declare(Op::TypePointer, None, |o| _ = o.word(class as u32).id(pointee)))
    }

    fn select_element_pointer(&mut self, element: Ty, array: Value, index: Value) -> Result<Id> {
        let class = match self.body.definition(array).map(|array| array.op) {
            Some(IrOp::Alloca { .. }) => StorageClass::Function,
            Some(IrOp::SymbolAddress(symbol))
                if let Some(VulkanSymbol::Array { array, .. }) = self.session.get_vulkan_symbol(Symbol(symbol.0)) =>
            {
                array.storage_class()
            }
            _ => bail!(Invalid, "the base of an element pointer: expected an array variable"),
        };
        let (ty, array, number) =
            (self.get_logical_pointer_type(class, element)?, self.get_value_id(array)?, self.pool.as_bits(index));
        let (index, first_member) = (self.get_value_id(index)?, self.declare_u32(0));
        let operands: &[Id] = match class {
            StorageClass::PushConstant => &[array, first_member, index],
            // The array consists of vectors of words.
            StorageClass::Uniform => {
                let lanes = UNIFORM_STRIDE / 4;
                let [vector, lane] = match number {
                    Some(number) => [number as u32 / lanes, number as u32 % lanes].map(|it| self.declare_u32(it)),
                    None => {
                        let operands = [index, self.declare_u32(lanes)];
                        [self.emit_value(Op::UDiv, Ty::I32, &operands)?, self.emit_value(Op::UMod, Ty::I32, &operands)?]
                    }
                };
                &[array, first_member, vector, lane]
            }
            _ => &[array, index],
        };
        Ok(self.out.value(Op::AccessChain, ty, operands))
    }

    /// In the Vulkan memory model, barriers and atomics order only the accesses that are marked as not private.
    fn emit_logical_access(&mut self, op: Op, ids: &[Id], pointer_type: Ty, align: Align, flags: Flags) {
        let (mut mask, is_volatile) = (MemoryAccess::NONE, flags.contains(Flags::VOLATILE));
        mask.set(MemoryAccess::VOLATILE, is_volatile);
        let alignment = matches!(pointer_type, GLOBAL | CONSTANT).then(|| encode_alignment(align));
        mask.set(MemoryAccess::ALIGNED, alignment.is_some());
        let mut scope = None;
        if matches!(pointer_type, GLOBAL | LOCAL) && self.session.features.contains(ProgramFeatures::SYNCHRONIZATION) {
            mask |= MemoryAccess::NON_PRIVATE_POINTER;
            if is_volatile {
                mask |= if op == Op::Load {
                    MemoryAccess::MAKE_POINTER_VISIBLE
                } else {
                    MemoryAccess::MAKE_POINTER_AVAILABLE
                };
                let number = if pointer_type == LOCAL { Scope::Workgroup } else { Scope::Device } as u32;
                self.require_scope(number.into());
                scope = Some(self.declare_u32(number));
            }
        }
        self.out.inst(Section::Code, op, |o| {
            o.ids(ids);
            if !mask.is_empty() {
                o.word(mask.bits()).words(alignment.as_slice()).ids(scope.as_slice());
            }
        });
    }

    fn require_scope(&mut self, scope: u64) {
        if scope == Scope::Device as u64 {
            self.out.require(Capability::VulkanMemoryModelDeviceScope);
        }
    }

    /// Selects an atomic instruction or a barrier.
    pub fn select_synchronization(&mut self, op: Op, ty: Ty, operands: &[Value]) -> Result<Option<Id>> {
        let scope = self.pool.as_bits(operands[usize::from(op != Op::MemoryBarrier)]);
        self.require_scope(scope.unwrap_or(Scope::Device as u64));
        let pointer_type = self.type_of(operands[0]);
        if pointer_type.is_ptr() {
            let bits = if op == Op::AtomicStore { self.type_of(operands[3]) } else { ty }.bits();
            let kind = match op {
                Op::AtomicFAddEXT => AtomicKind::FloatAdd,
                Op::AtomicFMinEXT | Op::AtomicFMaxEXT => AtomicKind::FloatMinMax,
                _ => AtomicKind::Integer,
            };
            if let Some(row) = ATOMIC_FEATURES.iter().find(|row| (row.0, row.1) == (kind, bits)) {
                self.session.lock_host_interface().device_features.insert(row.2[usize::from(pointer_type == LOCAL)]);
            }
            if (kind, bits) == (AtomicKind::Integer, 64) {
                self.out.require(Capability::Int64Atomics);
            }
        }
        let ids = self.get_value_ids(operands)?;
        if ty == Ty::VOID {
            self.out.inst(Section::Code, op, |o| _ = o.ids(ids));
            return Ok(None);
        }
        self.emit_value(op, ty, ids).map(Some)
    }
}

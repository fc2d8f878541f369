//! Types for LLVM's opaque pointers.
//!
//! A pointer has the pointee of its definition, and is cast where a use needs another. A definition that can choose takes
//! a hint from its uses. The storage class is tracked in the same way, so a variable that was moved out of address space 0
//! is accessed directly.

use crate::select::constants::pointers::{Evaluation, Pointer};
use crate::select::function::{FunctionSelector, ValueInfo};
use spirant_emit::Id;
use spirant_emit::spirv::StorageClass;
use spirant_ir::{BlockId, CastOp, Compound, Constant, Op as IrOp, Result, Ty, Value, bail, print};
use spirant_link::Symbol;

/// The SPIR-V type of a pointer that a parameter or an instruction defines.
#[derive(Clone, Copy)]
pub struct PointerInfo {
    /// The actual storage class, which may be narrower than the address space.
    pub class: StorageClass,
    pub pointee: Ty,
    /// The most recent cast of the pointer, and the block that contains it.
    cast: Option<(Pointer, BlockId)>,
}

impl PointerInfo {
    pub fn new(class: StorageClass, pointee: Ty) -> Self {
        Self { class, pointee, cast: None }
    }
}

impl<'s, 'm> FunctionSelector<'s, 'm> {
    /// Records the id and the type of the pointer that the parameter or instruction `index` defines.
    #[inline]
    pub fn define_pointer(&mut self, index: usize, id: Option<Id>, class: StorageClass, pointee: Ty) {
        self.values[index] = ValueInfo { id, pointer_index: self.cache.pointers.len() as u32 };
        self.cache.pointers.push(PointerInfo::new(class, pointee));
    }

    #[inline(always)]
    pub fn get_pointer_info(&self, index: usize) -> &PointerInfo {
        &self.cache.pointers[self.values[index].pointer_index as usize]
    }

    /// Emits the casts of a pointer to a storage class and a pointee.
    pub fn emit_pointer_casts(&mut self, pointer: Pointer, class: StorageClass, pointee: Ty) -> Result<Pointer> {
        self.convert_pointer(Evaluation::Instruction, pointer, class, pointee)
    }

    /// Selects `Op::SymbolAddress`. That of a function is only ever a callee, and needs no id.
    pub fn select_symbol_address(&mut self, symbol: Symbol) -> Result<Option<Id>> {
        if self.session.global(symbol).is_none_or(|global| global.as_function().is_some()) {
            return Ok(None);
        }
        let address = self.resolve_symbol(symbol)?;
        self.get_address_pointer(Evaluation::Instruction, address, address.class)
            .map(|pointer| Some(self.set_result_pointer(pointer)))
    }

    /// Returns the pointee that the first use of the pointer `index` needs.
    pub fn get_pointee_hint(&mut self, index: usize) -> Option<Ty> {
        let hints = self.pointee_hints.unwrap_or_else(|| self.collect_pointee_hints());
        self.pointee_hints.insert(hints)[index]
    }

    /// In reverse order, the first use prevails and propagates.
    #[inline(never)]
    fn collect_pointee_hints(&self) -> &'s [Option<Ty>] {
        let hints = self.arena.alloc_slice_fill_copy(self.body.insts.len(), None);
        for (index, inst) in self.body.insts.iter().enumerate().rev() {
            let (pointers, hint) = match inst.op {
                IrOp::Load { .. } | IrOp::AtomicRmw { .. } => (&inst.args[..1], Some(inst.ty)),
                IrOp::Store { .. } => (&inst.args[1..2], Some(self.type_of(inst.args[0]))),
                IrOp::Gep { source } if self.is_bytes(source) => (&inst.args[..1], hints[index]),
                IrOp::Gep { source } => (&inst.args[..1], Some(source).filter(|&source| self.pool.is_sized(source))),
                IrOp::Phi | IrOp::Select | IrOp::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) if inst.ty.is_ptr() => {
                    (inst.args, hints[index])
                }
                _ => continue,
            };
            for pointer in pointers.iter().filter_map(|pointer| pointer.as_inst()) {
                hints[pointer] = hint.or(hints[pointer]);
            }
        }
        hints
    }

    /// Whether a `getelementptr` over this type gives a stride and says nothing of what is there.
    pub fn is_bytes(&self, ty: Ty) -> bool {
        ty == Ty::I8 || matches!(self.pool.compound(ty), Some(Compound::Array { element: Ty::I8, .. }))
    }

    /// Returns a pointer operand without a cast.
    #[inline]
    pub fn get_pointer(&mut self, value: Value) -> Result<Pointer> {
        match value.as_inst() {
            Some(index) => {
                let &PointerInfo { class, pointee, .. } = self.get_pointer_info(index);
                Ok(Pointer { id: self.get_result_id(index)?, class, pointee })
            }
            None => self.lower_constant_pointer(value, None, Ty::I8),
        }
    }

    /// A null pointer can have any type, so it takes the expected one.
    fn lower_constant_pointer(&mut self, value: Value, class: Option<StorageClass>, pointee: Ty) -> Result<Pointer> {
        let ty = self.type_of(value);
        let is_undefined = match self.pool.constant(value) {
            Some(Constant::Global(global)) => return self.get_global_pointer(global),
            Some(Constant::Zero) if ty.is_ptr() => false,
            Some(Constant::Undef | Constant::Poison) if ty.is_ptr() => true,
            Some(Constant::InlineAsm(_)) => bail!(Invalid, "inline assembly is valid only as the callee of a call"),
            Some(Constant::Unsupported(what)) => bail!(Unsupported, "{what} has no SPIR-V equivalent"),
            _ => bail!(Invalid, "expected a pointer operand, found {}", print::ty(self.pool, ty)),
        };
        let class = class.map_or_else(|| self.get_storage_class(ty), Ok)?;
        let ty = self.get_pointer_type(class, pointee)?;
        Ok(Pointer {
            id: if is_undefined { self.declare_undefined(ty) } else { self.declare_null(ty) },
            class,
            pointee,
        })
    }

    /// A pointer operand, cast to point to `pointee`. Its storage class stays as it is.
    #[inline(always)]
    pub fn get_pointer_to(&mut self, value: Value, pointee: Ty) -> Result<Pointer> {
        self.get_pointer_with(value, None, pointee)
    }

    /// A pointer operand, cast to a storage class and a pointee.
    pub fn get_pointer_as(&mut self, value: Value, class: StorageClass, pointee: Ty) -> Result<Pointer> {
        self.get_pointer_with(value, Some(class), pointee)
    }

    #[inline(always)]
    fn get_pointer_with(&mut self, value: Value, class: Option<StorageClass>, pointee: Ty) -> Result<Pointer> {
        if let Some(index) = value.as_inst()
            && let Some(id) = self.values[index].id
            && let &PointerInfo { class: own, pointee: own_pointee, .. } = self.get_pointer_info(index)
            && own_pointee == pointee
            && class.is_none_or(|class| class == own)
        {
            return Ok(Pointer { id, class: own, pointee });
        }
        self.cast_pointer(value, class, pointee)
    }

    fn cast_pointer(&mut self, value: Value, class: Option<StorageClass>, pointee: Ty) -> Result<Pointer> {
        let Some(index) = value.as_inst() else {
            let pointer = self.lower_constant_pointer(value, class, pointee)?;
            return self.emit_pointer_casts(pointer, class.unwrap_or(pointer.class), pointee);
        };
        let pointer = self.get_pointer(value)?;
        let class = class.unwrap_or(pointer.class);
        if let Some((cast, block)) = self.get_pointer_info(index).cast
            && (cast.class, cast.pointee) == (class, pointee)
            && (block == self.block || block == BlockId::ENTRY)
        {
            return Ok(cast);
        }
        let cast = self.emit_pointer_casts(pointer, class, pointee)?;
        if let pointer_index @ 1.. = self.values[index].pointer_index {
            self.cache.pointers[pointer_index as usize].cast = Some((cast, self.block));
        }
        Ok(cast)
    }

    /// Records the type of the pointer that the instruction being selected gives, and returns its id.
    pub fn set_result_pointer_parts(&mut self, id: Id, class: StorageClass, pointee: Ty) -> Id {
        self.set_result_pointer(Pointer { id, class, pointee })
    }

    #[inline]
    pub fn set_result_pointer(&mut self, pointer: Pointer) -> Id {
        self.result_pointer = Some(pointer);
        pointer.id
    }

    /// Makes an operand the result of the current instruction.
    pub fn select_copy(&mut self, value: Value) -> Result<Id> {
        if self.is_typed_pointer(self.type_of(value)) {
            self.get_pointer(value).map(|pointer| self.set_result_pointer(pointer))
        } else {
            self.get_value_id(value)
        }
    }

    /// The pointee for a pointer that merges others: the hint of its uses, else that of `first`.
    pub fn choose_merged_pointee(&mut self, index: usize, first: Value) -> Ty {
        let hint = self.get_pointee_hint(index);
        hint.or(first.as_inst().map(|first| self.get_pointer_info(first).pointee)).unwrap_or(Ty::I8)
    }
}

//! Variables of a function, loads, stores and address arithmetic.

use crate::context::encode_alignment;
use crate::opencl::pointers::is_read_only;
use crate::select::constants::pointers::Pointer;
use crate::select::function::FunctionSelector;
use spirant_emit::Id;
use spirant_emit::spirv::{Decoration, MemoryAccess, Op, StorageClass};
use spirant_ir::{
    Align, AttachmentKind, Compound, Flags, Inst, Op as IrOp, Result, SpirvOp, Ty, Value, bail, constant_offset,
};

impl<'s, 'm> FunctionSelector<'s, 'm> {
    /// A new variable in the function's frame.
    pub fn declare_local_variable(&mut self, pointee: Ty) -> Result<Pointer> {
        let class = StorageClass::Function;
        let ty = self.get_pointer_type(class, pointee)?;
        Ok(Pointer { id: self.emit_local_variable(ty), class, pointee })
    }

    pub fn emit_local_variable(&mut self, ty: Id) -> Id {
        let (id, class) = (self.out.id(), StorageClass::Function);

        // While nothing else follows the variables, appending is cheaper than inserting.
        if self.out.mark() == self.variables_mark {
            self.out.code(Op::Variable, [ty, id], [class as u32]);
            self.variables_mark = self.out.mark();
        } else {
            self.constants
                .out
                .insert_at(self.variables_mark, Op::Variable, |o| _ = o.ids(&[ty, id]).word(class as u32));
        }
        id
    }

    fn is_spec_constant(&self, value: Value) -> bool {
        let spec_constant = IrOp::Spirv(SpirvOp::Core(Op::SpecConstant as u16));
        self.body.definition(value).is_some_and(|inst| inst.op == spec_constant)
    }

    /// An array in the frame whose length is a specialization constant, as a pointer to its first element.
    fn declare_specialized_array(&mut self, element: Ty, length: Value) -> Result<Pointer> {
        let (class, parts) = (StorageClass::Function, [self.get_memory_type(element)?, self.get_value_id(length)?]);
        let array = self.out.declare(Op::TypeArray, None, |o| _ = o.ids(&parts));
        let array = self.out.declare(Op::TypePointer, None, |o| _ = o.word(class as u32).id(array));
        let (variable, ty) = (self.emit_local_variable(array), self.get_pointer_type(class, element)?);
        Ok(Pointer { id: self.out.value(Op::Bitcast, ty, &[variable]), class, pointee: element })
    }

    pub fn select_alloca(&mut self, inst: &Inst, allocated: Ty, align: Align) -> Result<Id> {
        let pointer = match self.pool.as_bits(inst.args[0]) {
            Some(1) => self.declare_local_variable(allocated)?,
            Some(count) => {
                let array = self.pool.array(allocated, count)?;
                self.declare_local_variable(array)?
            }
            None if self.is_spec_constant(inst.args[0]) => self.declare_specialized_array(allocated, inst.args[0])?,
            None => {
                let (class, count) = (StorageClass::Function, self.get_value_id(inst.args[0])?);
                let ty = self.get_pointer_type(class, allocated)?;
                Pointer { id: self.out.value(Op::VariableLengthArrayINTEL, ty, &[count]), class, pointee: allocated }
            }
        };
        if !self.is_naturally_aligned(pointer.pointee, align) {
            self.decorate(pointer.id, Decoration::Alignment, &[encode_alignment(align)]);
        }
        Ok(self.set_result_pointer(pointer))
    }

    /// Whether a scalar or vector has this alignment without a decoration.
    fn is_naturally_aligned(&self, ty: Ty, align: Align) -> bool {
        !ty.is_compound()
            && self.has_natural_layout(ty)
            && align.bytes() <= self.pool.store_size(ty).next_power_of_two()
    }

    /// The memory operands of a load or store.
    #[inline(always)]
    pub fn get_memory_operands(&self, inst: &Inst, align: Align) -> [u32; 2] {
        let mut access = MemoryAccess::ALIGNED;
        access.set(MemoryAccess::VOLATILE, inst.flags.contains(Flags::VOLATILE));
        access.set(
            MemoryAccess::NONTEMPORAL,
            self.has_attachments && self.body.metadata.attachment(inst.origin, AttachmentKind::Nontemporal).is_some(),
        );
        [access.bits(), encode_alignment(align)]
    }

    /// The address for an access of a legal type. An integer of an illegal width is a pointee only here.
    #[inline(always)]
    fn get_access_pointer(&mut self, address: Value, ty: Ty) -> Result<Id> {
        if ty.is_int() && !ty.is_legal_primitive() {
            self.cast_to_illegal_int_pointer(address, ty)
        } else {
            Ok(self.get_pointer_to(address, ty)?.id)
        }
    }

    #[cold]
    fn cast_to_illegal_int_pointer(&mut self, address: Value, ty: Ty) -> Result<Id> {
        let (pointer, pointee) = (self.get_pointer(address)?, self.get_value_type(ty)?);
        let ty = self.out.declare(Op::TypePointer, None, |o| _ = o.word(pointer.class as u32).id(pointee));
        Ok(self.out.value(Op::Bitcast, ty, &[pointer.id]))
    }

    /// As [`get_access_pointer`](Self::get_access_pointer), for a store.
    #[inline(always)]
    pub fn get_writable_pointer(&mut self, address: Value, ty: Ty) -> Result<Id> {
        let class = self.get_pointer(address)?.class;
        if is_read_only(class) {
            bail!(Invalid, "store: expected a pointer to writable memory, found storage class {class:?}");
        }
        self.get_access_pointer(address, ty)
    }

    #[inline(always)]
    pub fn select_load(&mut self, inst: &Inst, align: Align) -> Result<Id> {
        let (address, ty) = (self.get_access_pointer(inst.args[0], inst.ty)?, self.get_value_type(inst.ty)?);
        let result = self.out.id();
        self.emit_access(inst, Op::Load, [ty, result, address], align).map(|()| result)
    }

    #[inline(always)]
    pub fn select_store(&mut self, inst: &Inst, align: Align) -> Result<()> {
        let value = self.get_value_id(inst.args[0])?;
        let address = self.get_writable_pointer(inst.args[1], self.type_of(inst.args[0]))?;
        self.emit_access(inst, Op::Store, [address, value], align)
    }

    #[inline(always)]
    fn emit_access<const N: usize>(&mut self, inst: &Inst, op: Op, ids: [Id; N], align: Align) -> Result<()> {
        let operands = self.get_memory_operands(inst, align);
        if self.has_attachments {
            return self.emit_aliased_access(inst, op, &ids, operands);
        }
        self.out.code(op, ids, operands);
        Ok(())
    }

    pub fn select_gep(&mut self, index: usize, inst: &Inst, source: Ty) -> Result<Id> {
        let (base, indices) = (inst.args[0], &inst.args[1..]);
        let op = if inst.flags.contains(Flags::INBOUNDS) { Op::InBoundsPtrAccessChain } else { Op::PtrAccessChain };
        let pointer = self.get_pointer(base)?;
        let is_typed = self.has_natural_layout(source) && (pointer.pointee == source || !self.is_bytes(source));
        let result = if indices.is_empty() || self.pool.alloc_size(source) == 0 && indices.len() == 1 {
            pointer
        } else if is_typed && pointer.class != StorageClass::Input {
            let base = self.get_pointer_to(base, source)?;
            self.emit_typed_gep(op, base, indices)?
        } else {
            let pointees = [self.get_pointee_hint(index), Some(pointer.pointee)];
            self.emit_strided_gep(op, base, source, indices, pointees)?
        };
        Ok(self.set_result_pointer(result))
    }

    /// An access chain with LLVM's own indices.
    fn emit_typed_gep(&mut self, op: Op, base: Pointer, indices: &[Value]) -> Result<Pointer> {
        let mut pointee = base.pointee;
        let operands = self.arena.alloc_slice_fill_copy(indices.len() + 1, base.id);
        operands[1] = self.get_value_id(indices[0])?;
        for (operand, &index) in operands[2..].iter_mut().zip(&indices[1..]) {
            let number = self.pool.as_bits(index).unwrap_or(0);
            let is_struct = matches!(self.pool.compound(pointee), Some(Compound::Struct { .. }));
            *operand = if is_struct { self.get_number(Ty::I32, number)? } else { self.get_value_id(index)? };
            pointee = self.pool.member(pointee, number).unwrap_or(pointee);
        }
        let ty = self.get_pointer_type(base.class, pointee)?;
        Ok(Pointer { id: self.out.value(op, ty, operands), class: base.class, pointee })
    }

    /// Emits one index over the first of `pointees` whose size divides the offset, or else over bytes.
    fn emit_strided_gep(
        &mut self,
        op: Op,
        base: Value,
        source: Ty,
        indices: &[Value],
        pointees: [Option<Ty>; 2],
    ) -> Result<Pointer> {
        let offset = constant_offset(self.pool, source, indices).map(|offset| offset as i64);
        let divides_offset = |ty: &Ty| match (self.pool.alloc_size(*ty), offset) {
            (0, _) => false,
            (size, Some(offset)) => offset % size as i64 == 0,
            (size, None) => indices.len() == 1 && size == self.pool.alloc_size(source),
        };
        let chosen = pointees.into_iter().flatten().filter(|&ty| self.pool.is_sized(ty)).find(divides_offset);
        let pointee = chosen.unwrap_or(Ty::I8);
        let step = match offset {
            Some(0) => return self.get_pointer(base),
            Some(offset) => {
                let (size_type, index) = (self.size_type(), offset / self.pool.alloc_size(pointee) as i64);
                self.get_number(size_type, index as u64)?
            }
            None if chosen.is_some() => self.get_value_id(indices[0])?,
            None => self.emit_byte_offset(source, indices)?,
        };
        let base = self.get_pointer_to(base, pointee)?;
        let ty = self.get_pointer_type(base.class, pointee)?;
        Ok(Pointer { id: self.out.value(op, ty, &[base.id, step]), ..base })
    }

    /// The offset of a `getelementptr` as an integer of the width of a pointer.
    fn emit_byte_offset(&mut self, source: Ty, indices: &[Value]) -> Result<Id> {
        let size_type = self.size_type();
        let (mut fixed, mut sum, mut outer) = (0u64, None, None);
        for &index in indices {
            let number = self.pool.as_signed(index).map(|number| number as u64);
            let inner = outer.and_then(|outer| self.pool.member(outer, number.unwrap_or(0))).unwrap_or(source);
            let offset_of = |number: u64| match outer {
                Some(outer) => self.pool.member_offset(outer, number),
                None => self.pool.alloc_size(source).wrapping_mul(number),
            };
            match number {
                Some(number) => fixed = fixed.wrapping_add(offset_of(number)),
                None => {
                    let stride = offset_of(1);
                    let mut term = self.get_value_id(index)?;
                    if self.type_of(index) != size_type {
                        term = self.emit_value(Op::SConvert, size_type, &[term])?;
                    }
                    if stride != 1 {
                        let stride = self.get_number(size_type, stride)?;
                        term = self.emit_value(Op::IMul, size_type, &[term, stride])?;
                    }
                    sum = Some(sum.map_or(Ok(term), |sum| self.emit_value(Op::IAdd, size_type, &[sum, term]))?);
                }
            }
            outer = Some(inner);
        }
        let constant = self.get_number(size_type, fixed)?;
        match sum {
            Some(sum) if fixed != 0 => self.emit_value(Op::IAdd, size_type, &[sum, constant]),
            _ => Ok(sum.unwrap_or(constant)),
        }
    }
}

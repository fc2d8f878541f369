//! Pointers with their SPIR-V types, and casts between those.

use crate::opencl::pointers::get_class_casts;
use crate::select::constants::ConstantLowering;
use spirant_emit::Id;
use spirant_emit::spirv::{Op, StorageClass};
use spirant_ir::{Result, Ty};

/// Where an operation on a pointer is emitted.
#[derive(Clone, Copy, PartialEq)]
pub enum Evaluation {
    /// As an instruction of the current function.
    Instruction,
    /// As an `OpSpecConstantOp`.
    Constant,
}

/// A pointer with its SPIR-V type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    pub id: Id,
    pub class: StorageClass,
    pub pointee: Ty,
}

impl<'s, 'm> ConstantLowering<'s, 'm> {
    /// Emits an operation whose result has the type `ty`.
    pub fn emit_operation(&mut self, evaluation: Evaluation, op: Op, ty: Id, operands: &[Id]) -> Id {
        match evaluation {
            Evaluation::Instruction => self.out.value(op, ty, operands),
            Evaluation::Constant => self.declare_constant_op(op, ty, operands),
        }
    }

    /// Casts a pointer to a storage class and a pointee.
    pub fn convert_pointer(
        &mut self,
        evaluation: Evaluation,
        mut pointer: Pointer,
        class: StorageClass,
        pointee: Ty,
    ) -> Result<Pointer> {
        if pointer.pointee != pointee {
            let ty = self.get_pointer_type(pointer.class, pointee)?;
            if ty != self.get_pointer_type(pointer.class, pointer.pointee)? {
                pointer.id = self.emit_operation(evaluation, Op::Bitcast, ty, &[pointer.id]);
            }
            pointer.pointee = pointee;
        }
        if pointer.class == class {
            return Ok(pointer);
        }
        for (op, next) in get_class_casts(pointer.class, class)?.into_iter().flatten() {
            let ty = self.get_pointer_type(next, pointee)?;
            pointer = Pointer { id: self.emit_operation(evaluation, op, ty, &[pointer.id]), class: next, pointee };
        }
        Ok(pointer)
    }

    /// Returns the address `offset` bytes past `base`.
    pub fn add_byte_offset(&mut self, evaluation: Evaluation, base: Pointer, offset: u64) -> Result<Pointer> {
        if offset == 0 {
            return Ok(base);
        }
        let (bytes, size_type) = (self.convert_pointer(evaluation, base, base.class, Ty::I8)?, self.size_type());
        let (offset, ty) = (self.get_number(size_type, offset)?, self.get_pointer_type(base.class, Ty::I8)?);
        Ok(Pointer { id: self.emit_operation(evaluation, Op::PtrAccessChain, ty, &[bytes.id, offset]), ..bytes })
    }

    pub fn declare_constant_op(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        self.constant_op_count += 1;
        self.out.declare(Op::SpecConstantOp, Some(ty), |o| _ = o.word(op as u32).ids(operands))
    }
}

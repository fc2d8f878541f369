//! The initializers of variables, in the memory form of their types.

use crate::opencl::layout::StructField;
use crate::select::constants::ConstantLowering;
use crate::select::constants::addresses::Address;
use crate::select::constants::pointers::{Evaluation, Pointer};
use crate::select::opcodes::get_binary_opcode;
use crate::tables::CHUNK_LENGTH;
use spirant_emit::Id;
use spirant_emit::spirv::Op;
use spirant_ir::{
    BinOp, CastOp, Compound, Constant, Error, Op as IrOp, Pool, Result, Ty, TypeFlags, Value, bail, constant_address,
    constant_offset, decode_little_endian, error, print,
};
use std::ops::Range;

/// An instruction has at most 65,535 words.
const MAX_ARRAY_LENGTH: u64 = 65_532;

/// Returns a type with the layout of `[length x element]`: an array of chunks, then the remaining elements.
pub fn get_chunked_type(pool: &mut Pool, element: Ty, length: u64) -> Result<Ty> {
    if length <= CHUNK_LENGTH {
        return pool.array(element, length);
    }
    let chunk = pool.array(element, CHUNK_LENGTH)?;
    let parts = [pool.array(chunk, length / CHUNK_LENGTH)?, pool.array(element, length % CHUNK_LENGTH)?];
    pool.literal_struct(&parts[..if length.is_multiple_of(CHUNK_LENGTH) { 1 } else { 2 }])
}

impl<'s, 'm> ConstantLowering<'s, 'm> {
    /// Returns a type of the same layout in which every array fits in one instruction.
    pub fn split_large_arrays(&mut self, ty: Ty) -> Result<Ty> {
        match self.pool.compound(ty).filter(|_| self.pool.alloc_size(ty) > MAX_ARRAY_LENGTH) {
            Some(Compound::Array { element, len }) => {
                let element = self.split_large_arrays(element)?;
                if len <= MAX_ARRAY_LENGTH {
                    return self.pool.array(element, len);
                }
                get_chunked_type(self.pool, element, len)
            }
            Some(Compound::Struct { members, packed, .. }) => {
                let members = self.arena.alloc_slice_copy(members);
                let members = self
                    .arena
                    .alloc_slice_try_fill_iter(members.iter().map(|&member| self.split_large_arrays(member)))?;
                self.pool.intern(Compound::Struct { name: b"", members, packed })
            }
            _ => Ok(ty),
        }
    }

    /// A constant in the memory form of `stored`, which is its own type or the [split](Self::split_large_arrays) one.
    pub fn lower_initializer(&mut self, value: Value, stored: Ty) -> Result<Id> {
        let ty = self.pool.constant_type(value);
        if self.pool.is_zero(value) {
            return self.declare_zero_initializer(stored);
        }
        match (self.pool.compound(ty), self.pool.compound(stored)) {
            (None, _) => self.lower_primitive_initializer(value, ty),
            (Some(Compound::Array { len, .. }), Some(Compound::Struct { .. })) => self.lower_chunks(value, len, stored),
            (Some(Compound::Array { len, .. }), _) => self.lower_elements(value, 0..len, stored),
            (Some(Compound::Target { .. }), _) => {
                bail!(
                    Unsupported,
                    "initializer of type {}: expected zeroinitializer or undef",
                    print::ty(self.pool, ty)
                )
            }
            _ => {
                let (fields, previous_op_count, arena) =
                    (self.get_struct_fields(stored)?, self.constant_op_count, self.arena);
                let members = fields.iter().map(|&field| match field {
                    StructField::Member(index) => self.lower_member_initializer(value, index, stored),
                    StructField::Padding(bytes) => self.declare_zero_initializer(bytes),
                });
                let members = arena.alloc_slice_try_fill_iter(members)?;
                self.declare_composite_initializer(stored, members, previous_op_count)
            }
        }
    }

    /// Lowers an initializer of type `padded`: a struct of `value` and zero bytes.
    pub fn lower_padded_initializer(&mut self, value: Value, padded: Ty) -> Result<Id> {
        let ([stored, padding], previous_op_count) =
            ([0, 1].map(|index| self.pool.member(padded, index).unwrap_or(padded)), self.constant_op_count);
        let members = [self.lower_initializer(value, stored)?, self.declare_zero_initializer(padding)?];
        self.declare_composite_initializer(padded, &members, previous_op_count)
    }

    fn declare_zero_initializer(&mut self, ty: Ty) -> Result<Id> {
        if !ty.is_compound() && ty.bits() != 0 && self.get_storage_type(ty)?.is_none() {
            return self.get_number(ty, 0);
        }
        let type_id = self.get_memory_type(ty)?;
        Ok(if self.has_null(ty) { self.declare_null(type_id) } else { self.declare_undefined(type_id) })
    }

    /// `previous_op_count` is `constant_op_count` from before the members were made.
    fn declare_composite_initializer(&mut self, ty: Ty, members: &[Id], previous_op_count: usize) -> Result<Id> {
        self.check_fault()?;
        let op =
            if self.constant_op_count == previous_op_count { Op::ConstantComposite } else { Op::SpecConstantComposite };
        self.get_memory_type(ty).map(|ty| self.out.declare(op, Some(ty), |o| _ = o.ids(members)))
    }

    fn lower_member_initializer(&mut self, value: Value, index: u64, stored: Ty) -> Result<Id> {
        let member_type = self.pool.member(stored, index).unwrap_or(stored);
        match self.pool.element(value, index) {
            Some(member) => self.lower_initializer(member, member_type),
            None => Err(self.create_expression_error(value)),
        }
    }

    /// An array or vector of type `stored` from some elements of a constant, with zero for those past its end.
    fn lower_elements(&mut self, value: Value, indices: Range<u64>, stored: Ty) -> Result<Id> {
        let (count, previous_op_count) =
            (self.pool.member_count(self.pool.constant_type(value)), self.constant_op_count);
        let element = self.pool.member(stored, 0).unwrap_or(stored);
        // Reading the bytes avoids a pool constant for each number.
        let is_data = matches!(self.pool.constant(value), Some(Constant::Data(_))) && element != Ty::BFLOAT;
        let members = self.arena.alloc_slice_try_fill_with((indices.end - indices.start) as usize, |position| {
            let index = indices.start + position as u64;
            if index < count && is_data {
                let bits = self.pool.element_bits(value, index).unwrap_or(0);
                self.get_number(element, bits)
            } else if index < count {
                self.lower_member_initializer(value, index, stored)
            } else {
                self.declare_zero_initializer(element)
            }
        })?;
        self.declare_composite_initializer(stored, members, previous_op_count)
    }

    fn lower_chunks(&mut self, value: Value, len: u64, stored: Ty) -> Result<Id> {
        let (all, previous_op_count) = (self.pool.member(stored, 0).unwrap_or(stored), self.constant_op_count);
        let chunk = self.pool.member(all, 0).unwrap_or(all);
        let full_chunks = (0..len / CHUNK_LENGTH)
            .map(|number| self.lower_elements(value, number * CHUNK_LENGTH..(number + 1) * CHUNK_LENGTH, chunk));
        let full_chunks = full_chunks.collect::<Result<Vec<_>>>()?;
        let mut parts = vec![self.declare_composite_initializer(all, &full_chunks, previous_op_count)?];
        if let Some(rest) = self.pool.member(stored, 1) {
            parts.push(self.lower_elements(value, len - len % CHUNK_LENGTH..len, rest)?);
        }
        self.declare_composite_initializer(stored, &parts, previous_op_count)
    }

    fn lower_primitive_initializer(&mut self, value: Value, ty: Ty) -> Result<Id> {
        let storage_type = self.get_storage_type(ty)?;
        let has_illegal_lanes =
            self.pool.type_flags(ty).intersects(TypeFlags::BOOL | TypeFlags::ILLEGAL_INT | TypeFlags::BFLOAT)
                || ty.bits() > 64;
        match storage_type {
            Some(other) if has_illegal_lanes => {
                let (mut image, mut has_expression) = (vec![0; self.pool.alloc_size(ty) as usize], false);
                self.pool.copy_constant_bytes(value, 0, &mut image, &mut |_, _| has_expression = true);
                if has_expression {
                    return Err(self.create_expression_error(value));
                }
                self.declare_from_bytes(&image, other)
            }
            _ if ty.is_vector() => {
                let stored = storage_type.unwrap_or(ty);
                self.lower_elements(value, 0..self.pool.member_count(stored), stored)
            }
            _ if ty.is_ptr() => {
                let previous_op_count = self.constant_op_count;
                let (pointer, class) = (self.lower_address_initializer(value)?, self.get_storage_class(ty)?);
                let id = self.convert_pointer(Evaluation::Constant, pointer, class, Ty::I8)?.id;
                // A variable is not a constant instruction, but an operation on it is.
                if self.constant_op_count == previous_op_count {
                    self.get_value_type(ty).map(|ty| self.declare_constant_op(Op::Bitcast, ty, &[id]))
                } else {
                    Ok(id)
                }
            }
            _ => self.lower_number_initializer(value, ty),
        }
    }

    /// Bytes as an integer, or an array or vector of integers.
    fn declare_from_bytes(&mut self, image: &[u8], ty: Ty) -> Result<Id> {
        let Some(element) = self.pool.member(ty, 0) else {
            return self.get_number(ty, decode_little_endian(image));
        };
        let (size, previous_op_count) = (self.pool.alloc_size(element) as usize, self.constant_op_count);
        let stored = if ty.is_vector() { self.get_storage_type(ty)?.unwrap_or(ty) } else { ty };
        let parts = image.chunks(size).take(self.pool.member_count(stored) as usize);
        let members = parts.map(|part| self.declare_from_bytes(part, element)).collect::<Result<Vec<_>>>()?;
        self.declare_composite_initializer(stored, &members, previous_op_count)
    }

    #[cold]
    fn create_expression_error(&self, value: Value) -> Error {
        let ty = print::ty(self.pool, self.pool.constant_type(value));
        error!(Unsupported, "constant expression of type {ty} is unsupported in an initializer")
    }

    fn decompose_expression(&self, value: Value) -> Result<(IrOp, Vec<Value>)> {
        match self.pool.constant(value) {
            Some(Constant::Expr { op, args, .. }) => Ok((op, args.to_vec())),
            Some(Constant::Unsupported(what)) => bail!(Unsupported, "{what} has no SPIR-V equivalent"),
            _ => Err(self.create_expression_error(value)),
        }
    }

    fn lower_address_initializer(&mut self, value: Value) -> Result<Pointer> {
        let class = self.get_storage_class(self.pool.constant_type(value))?;
        let bytes = |id| Pointer { id, class, pointee: Ty::I8 };
        if self.pool.is_zero(value) {
            return self.get_pointer_type(class, Ty::I8).map(|ty| bytes(self.declare_null(ty)));
        }
        if let Some((global, offset)) = constant_address(self.pool, value) {
            let address = self.resolve_global(global)?;
            if offset.wrapping_add(address.offset) > self.pool.alloc_size(address.pointee) {
                self.check_full_index_width(value)?;
            }
            return self.get_address_pointer(
                Evaluation::Constant,
                Address { offset: offset.wrapping_add(address.offset), ..address },
                class,
            );
        }
        match self.decompose_expression(value)? {
            (IrOp::Cast(CastOp::IntToPtr), args) => {
                let operand = self.lower_number_initializer(args[0], self.pool.constant_type(args[0]))?;
                self.get_pointer_type(class, Ty::I8)
                    .map(|ty| bytes(self.declare_constant_op(Op::ConvertUToPtr, ty, &[operand])))
            }
            (IrOp::Cast(_), args) => self.lower_address_initializer(args[0]),
            (IrOp::Gep { source }, args) => match constant_offset(self.pool, source, &args[1..]) {
                Some(offset) => {
                    self.check_full_index_width(value)?;
                    self.lower_address_initializer(args[0])
                        .and_then(|base| self.add_byte_offset(Evaluation::Constant, base, offset))
                }
                None => {
                    bail!(Unsupported, "getelementptr in an initializer: expected integer indices, found an expression")
                }
            },
            _ => Err(self.create_expression_error(value)),
        }
    }

    /// Outside an object, an offset may wrap at a narrow index width, which no constant instruction expresses.
    fn check_full_index_width(&self, address: Value) -> Result<()> {
        if self.pool.layout().has_narrow_indices() {
            let ty = print::ty(self.pool, self.pool.constant_type(address));
            bail!(
                Unsupported,
                "an initializer's {ty} is outside any variable and may wrap at the layout's index width"
            );
        }
        Ok(())
    }

    /// A scalar of a legal type, which may be computed from addresses.
    fn lower_number_initializer(&mut self, value: Value, ty: Ty) -> Result<Id> {
        use IrOp::{Binary, Cast};
        if ty.is_vector() || self.get_storage_type(ty)?.is_some() {
            return Err(self.create_expression_error(value));
        }
        if let Some(bits) = self.pool.as_bits(value).or(self.pool.is_zero(value).then_some(0)) {
            return self.get_number(ty, bits);
        }
        let (op, args) = self.decompose_expression(value)?;
        let op = match op {
            Cast(CastOp::PtrToInt) => {
                let (pointer, class) = (
                    self.lower_address_initializer(args[0])?,
                    self.get_storage_class(self.pool.constant_type(args[0]))?,
                );
                let pointer = self.convert_pointer(Evaluation::Constant, pointer, class, pointer.pointee)?;
                return self
                    .get_value_type(ty)
                    .map(|ty| self.declare_constant_op(Op::ConvertPtrToU, ty, &[pointer.id]));
            }
            Cast(CastOp::Trunc | CastOp::ZExt) => Op::UConvert,
            Cast(CastOp::SExt) => Op::SConvert,
            Cast(CastOp::Bitcast) => Op::Bitcast,
            Binary(op) if op <= BinOp::Xor => get_binary_opcode(op),
            _ => return Err(self.create_expression_error(value)),
        };
        let operands = args.iter().map(|&arg| self.lower_number_initializer(arg, self.pool.constant_type(arg)));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        self.get_value_type(ty).map(|ty| self.declare_constant_op(op, ty, &operands))
    }
}

//! Builds a load or a store of any type and alignment from the accesses that Vulkan has: whole elements of an array,
//! and naturally aligned scalars and vectors at a device address.

use super::{add_constant, shift_constant};
use crate::vulkan::address_spaces::get_address_operand;
use spirant_ir::{
    Align, Atomic, BinOp, Builder, CastOp, Flags, Inst, Op, Ordering, PointerStorage, SymbolIndex, SyncScope, Ty, Value,
};
use spirant_link::Symbol;

/// The ordering of the accesses to an element of local memory of which other work-items may write other bytes.
pub(super) const RELAXED: Atomic = Atomic { ordering: Ordering::Monotonic, scope: SyncScope::WorkGroup };

/// The fields of a load, a store or an atomic operation.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub pointer: Value,
    pub ty: Ty,
    pub align: Align,
    pub atomic: Option<Atomic>,
}

pub(super) fn decode_access(inst: &Inst, type_of: impl Fn(Value) -> Ty) -> Option<Access> {
    let (ty, align, atomic) = match inst.op {
        Op::Load { align, atomic } => (inst.ty, align, atomic),
        Op::Store { align, atomic } => (type_of(inst.args[0]), align, atomic),
        Op::AtomicRmw { align, atomic, .. } | Op::CmpXchg { align, atomic, .. } => {
            (type_of(inst.args[1]), align, Some(atomic))
        }
        _ => return None,
    };
    Some(Access { pointer: inst.args[get_address_operand(inst.op)?], ty, align, atomic })
}

#[derive(Clone, Copy)]
pub(super) enum Variable {
    Alloca(Value),
    Symbol(Symbol),
}

/// An array that stores objects.
#[derive(Clone, Copy)]
pub(super) struct Region {
    pub variable: Variable,
    pub element: Ty,
    /// The bytes by which an offset counts. It is at most the size of an element.
    pub unit: Align,
    /// Whether it is workgroup memory.
    pub is_local: bool,
}

impl Region {
    /// An array with offsets in bytes.
    pub fn from_words(variable: Variable, element: Ty, is_local: bool) -> Self {
        Self { variable, element, unit: Align::ONE, is_local }
    }

    /// Builds the logical pointer to the element with the `i32` `index`.
    pub fn build_element_pointer(&self, b: &mut Builder, index: Value) -> Value {
        let array = match self.variable {
            Variable::Alloca(array) => array,
            Variable::Symbol(symbol) => {
                b.inst(Op::SymbolAddress(SymbolIndex(symbol.0)), Ty::ptr(if self.is_local { 3 } else { 0 }), &[])
            }
        };
        b.gep(self.element, array, index)
    }
}

/// An address in one kind of memory.
#[derive(Clone, Copy)]
pub(super) enum Location {
    /// An `i64` device address. `is_constant` says that nothing writes there during the dispatch.
    Device { address: Value, is_constant: bool },
    /// An `i32` offset in the region's units.
    Array { region: Region, offset: Value },
}

/// Some consecutive bits of one array element.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub pointer: Value,
    pub element: Ty,
    /// The `i32` position of the lowest bit.
    pub shift: Value,
}

impl Field {
    fn build_shift(&self, b: &mut Builder, op: BinOp, value: Value) -> Value {
        let shift = match b.pool.as_bits(self.shift) {
            Some(0) => return value,
            Some(bits) => b.pool.bits(self.element, bits),
            None => b.resize(self.shift, self.element, false),
        };
        b.binary(op, value, shift)
    }

    /// Returns the field of `element` as a `ty`.
    pub fn extract_value(&self, b: &mut Builder, element: Value, ty: Ty) -> Value {
        let shifted = self.build_shift(b, BinOp::LShr, element);
        let bits = b.resize(shifted, get_int_type(ty), false);
        b.cast(CastOp::Bitcast, bits, ty)
    }

    /// Returns `element` with `value` in the field.
    pub fn insert_value(&self, b: &mut Builder, element: Value, value: Value) -> Value {
        let int = get_int_type(b.type_of(value));
        let bits = b.cast(CastOp::Bitcast, value, int);
        if int == self.element {
            return bits;
        }
        let (wide, ones) = (b.resize(bits, self.element, false), b.pool.bits(self.element, (1 << int.bits()) - 1));
        let (shifted, mask) = (self.build_shift(b, BinOp::Shl, wide), self.build_shift(b, BinOp::Shl, ones));
        let others = b.not(mask);
        let kept = b.and(element, others);
        b.or(kept, shifted)
    }
}

pub(super) fn build_element_load(b: &mut Builder, field: Field, atomic: Atomic) -> Value {
    b.inst(Op::Load { align: b.pool.abi_align(field.element), atomic: Some(atomic) }, field.element, &[field.pointer])
}

/// Replaces the element that contains `field` with `update` of it, in a compare-exchange loop. Returns the old element.
pub(super) fn build_element_update(
    b: &mut Builder,
    field: Field,
    atomic: Atomic,
    update: impl FnOnce(&mut Builder, Value) -> Value,
) -> Value {
    let initial = build_element_load(b, field, Atomic { ordering: Ordering::Monotonic, ..atomic });
    let (preheader, header, exit) = (b.current_block(), b.new_block(), b.new_block());
    b.br(header);
    b.start_block(header);
    let expected = b.inst(Op::Phi, field.element, &[]);
    let new = update(b, expected);
    let op = Op::CmpXchg { align: b.pool.abi_align(field.element), atomic, failure: Ordering::Monotonic };
    let pair_type = b.pool.literal_struct(&[field.element, Ty::I1]).expect("a pair of scalars is within the limits");
    let pair = b.inst_with_flags(op, pair_type, Flags::empty(), &[field.pointer, expected, new]);
    let (observed, is_replaced) = (b.extract(pair, 0), b.extract(pair, 1));
    b.set_args(expected, &[initial, preheader.into(), observed, header.into()]);
    b.cond_br(is_replaced, exit, header);
    b.start_block(exit);
    observed
}

/// The integer type that is as wide as a scalar or vector.
fn get_int_type(ty: Ty) -> Ty {
    Ty::int(8 * get_byte_count(ty) as u32)
}

pub(super) fn get_byte_count(ty: Ty) -> u64 {
    u64::from(ty.bits() / 8 * ty.lanes().max(1))
}

/// Returns the type of `byte_count` bytes, as words.
pub(super) fn get_words_type(byte_count: u64) -> Ty {
    if byte_count == 4 { Ty::I32 } else { Ty::I32.with_lanes(byte_count as u32 / 4) }
}

/// Returns the type of the pieces that a value of type `ty` is split into: halves, or else lanes.
fn get_piece_type(ty: Ty) -> Ty {
    match ty.lanes() {
        0 => Ty::int(ty.bits() / 2),
        lanes @ (4 | 8 | 16) => ty.with_lanes(lanes / 2),
        _ => ty.scalar(),
    }
}

/// One access of the IR, which is split into pieces at constant byte offsets.
pub(super) struct AccessBuilder {
    pub location: Location,
    pub align: Align,
    pub flags: Flags,
}

impl AccessBuilder {
    pub fn new(location: Location, align: Align, flags: Flags) -> Self {
        let align = if let Location::Array { region, .. } = location { align.max(region.unit) } else { align };
        Self { location, align, flags: flags & Flags::VOLATILE }
    }

    /// Whether the `ty` at `offset` is one access of the device, or lies within one element.
    fn is_single_access(&self, ty: Ty, offset: u64) -> bool {
        let (align, size) = (self.align.at_offset(offset).bytes(), get_byte_count(ty));
        match self.location {
            Location::Device { .. } => align >= get_byte_count(ty.scalar()),
            Location::Array { region, .. } if region.element == ty => align >= size,
            Location::Array { region, .. } => {
                size.is_power_of_two() && size <= align.min(get_byte_count(region.element))
            }
        }
    }

    pub fn build_device_pointer(b: &mut Builder, address: Value, pointee: Ty, is_constant: bool) -> Value {
        let ty = Ty::ptr(if is_constant { 2 } else { 1 });
        let pointer = b.cast(CastOp::IntToPtr, address, ty);
        b.inst(Op::TypedPointer { pointee, storage: PointerStorage::Global }, ty, &[pointer])
    }

    /// Locates the byte that is `extra` bytes past `offset`.
    pub fn locate_field(&self, b: &mut Builder, region: Region, offset: Value, extra: u64) -> Field {
        let (size, unit_bits) = (b.pool.alloc_size(region.element), region.unit.bytes().ilog2());
        let (index, shift) = if self.align.bytes() >= size {
            let first = shift_constant(b, BinOp::LShr, offset, size.ilog2() - unit_bits);
            (add_constant(b, first, extra / size), b.pool.bits(Ty::I32, extra % size * 8))
        } else {
            let bytes = shift_constant(b, BinOp::Shl, offset, unit_bits);
            let bytes = add_constant(b, bytes, extra);
            let remainder = match b.pool.as_bits(bytes) {
                Some(bytes) => b.pool.bits(Ty::I32, bytes % size),
                None => b.binary_imm(BinOp::And, bytes, size as i64 - 1),
            };
            (shift_constant(b, BinOp::LShr, bytes, size.ilog2()), shift_constant(b, BinOp::Shl, remainder, 3))
        };
        Field { pointer: region.build_element_pointer(b, index), element: region.element, shift }
    }

    /// Loads the scalar or vector of numbers `ty` at the byte `offset`.
    pub fn build_load(&self, b: &mut Builder, ty: Ty, offset: u64) -> Value {
        if !self.is_single_access(ty, offset) {
            return self.build_split_load(b, ty, offset);
        }
        match self.location {
            Location::Device { address, is_constant } => {
                let address = add_constant(b, address, offset);
                let pointer = Self::build_device_pointer(b, address, ty, is_constant);
                b.load(ty, pointer, self.align.at_offset(offset), self.flags)
            }
            Location::Array { region, offset: base } => {
                let field = self.locate_field(b, region, base, offset);
                let is_partial = get_byte_count(ty) < get_byte_count(region.element);
                let atomic = (is_partial && region.is_local && region.element.bits() >= 32).then_some(RELAXED);
                let op = Op::Load { align: b.pool.abi_align(region.element), atomic };
                let element = b.inst_with_flags(op, region.element, self.flags, &[field.pointer]);
                if is_partial { field.extract_value(b, element, ty) } else { b.cast(CastOp::Bitcast, element, ty) }
            }
        }
    }

    fn build_split_load(&self, b: &mut Builder, ty: Ty, offset: u64) -> Value {
        let piece = get_piece_type(ty);
        let offsets = (offset..offset + get_byte_count(ty)).step_by(get_byte_count(piece) as usize);
        let pieces: Vec<_> = offsets.map(|offset| self.build_load(b, piece, offset)).collect();
        if piece.is_vector() {
            return b.shuffle(pieces[0], pieces[1], 0..ty.lanes());
        }
        let vector = b.compose(piece.with_lanes(pieces.len() as u32), &pieces);
        b.cast(CastOp::Bitcast, vector, ty)
    }

    /// Stores the scalar or vector of numbers `value` at the byte `offset`. May split the block.
    pub fn build_store(&self, b: &mut Builder, value: Value, offset: u64) {
        let ty = b.type_of(value);
        if !self.is_single_access(ty, offset) {
            return self.build_split_store(b, value, offset);
        }
        match self.location {
            Location::Device { address, .. } => {
                let address = add_constant(b, address, offset);
                let pointer = Self::build_device_pointer(b, address, ty, false);
                b.store(value, pointer, self.align.at_offset(offset), self.flags);
            }
            Location::Array { region, offset: base } => {
                let (field, align) = (self.locate_field(b, region, base, offset), b.pool.abi_align(region.element));
                let element = if get_byte_count(ty) == get_byte_count(region.element) {
                    b.cast(CastOp::Bitcast, value, region.element)
                } else if region.is_local {
                    build_element_update(b, field, RELAXED, |b, old| field.insert_value(b, old, value));
                    return;
                } else {
                    let old = b.load(region.element, field.pointer, align, self.flags);
                    field.insert_value(b, old, value)
                };
                b.store(element, field.pointer, align, self.flags);
            }
        }
    }

    fn build_split_store(&self, b: &mut Builder, value: Value, offset: u64) {
        let ty = b.type_of(value);
        let piece = get_piece_type(ty);
        let vector = if ty.is_vector() { value } else { b.cast(CastOp::Bitcast, value, piece.with_lanes(2)) };
        for index in 0..(get_byte_count(ty) / get_byte_count(piece)) as u32 {
            let value = match piece.lanes() {
                0 => b.extract(vector, index),
                lanes => b.shuffle(vector, vector, index * lanes..(index + 1) * lanes),
            };
            self.build_store(b, value, offset + u64::from(index) * get_byte_count(piece));
        }
    }
}

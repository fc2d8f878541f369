//! Expands the intrinsics that copy or fill memory, to code whose size does not depend on the length.

use super::{Call, Expander};
use crate::Environment;
use spirant_ir::{Align, ArenaVec, BinOp, CastOp, Flags, IntPredicate, Intrinsic, Result, Ty, Value};

/// The most whole words that are moved or filled without a loop.
const MAX_UNROLLED_WORDS: u64 = 16;

const CONSTANT_SPACE: u32 = 2;
const GENERIC_SPACE: u32 = 4;

/// Splits a byte `range` into chunks of `word` bytes, then smaller ones. Yields the offset and type of each.
fn split_access(range: std::ops::Range<u64>, word: u64) -> impl Iterator<Item = (u64, Ty)> {
    let mut offset = range.start;
    std::iter::from_fn(move || {
        let size = word.min(1 << (range.end - offset).checked_ilog2()?);
        offset += size;
        Some((offset - size, get_int_type(size)))
    })
}

fn get_int_type(bytes: u64) -> Ty {
    Ty::int(8 * bytes as u32)
}

impl Expander<'_, '_, '_, '_> {
    /// Changes the width of an integer, keeping a small constant a constant.
    pub(super) fn resize_folding(&mut self, value: Value, ty: Ty) -> Value {
        match self.pool.as_bits(value) {
            Some(bits) => self.pool.bits(ty, bits),
            None => self.resize(value, ty, false),
        }
    }

    /// Returns the length argument at pointer width, and the flags for the volatile argument.
    fn get_length_and_flags(&mut self, call: &Call) -> (Value, Flags) {
        let flags = if self.pool.as_bits(call.args[3]) == Some(0) { Flags::empty() } else { Flags::VOLATILE };
        (self.resize_folding(call.args[2], self.b.address_type()), flags)
    }

    /// The size of the widest access that an alignment allows.
    fn get_word_size(&self, align: Align) -> u64 {
        align.bytes().min(u64::from(self.address_type().bits() / 8))
    }

    pub(super) fn expand_memcpy(&mut self, call: &Call) -> Result<()> {
        let (length, _) = self.get_length_and_flags(call);
        // An undefined length may be zero, and no object spans half of the address space.
        if length.is_constant() && self.pool.as_signed(length).is_none_or(|bytes| bytes <= 0) {
            return self.expand_memmove(call);
        }
        if self.context.target.environment == Environment::Vulkan {
            return self.copy_forward(call);
        }
        self.emit_unchanged(&Call {
            id: Intrinsic::Memcpy,
            args: &[call.args[0], call.args[1], length, call.args[3]],
            ..*call
        });
        Ok(())
    }

    /// Copies the whole words, then the remaining bytes.
    fn copy_forward(&mut self, call: &Call) -> Result<()> {
        let (length, flags) = self.get_length_and_flags(call);
        let word = self.get_word_size(call.aligns[0].min(call.aligns[1]));
        let (word_count, byte_count) = match self.pool.as_bits(length) {
            Some(bytes) if bytes / word <= MAX_UNROLLED_WORDS => return self.expand_memmove(call),
            Some(bytes) => (self.int(Ty::I64, (bytes / word) as i64), self.int(Ty::I64, (bytes % word) as i64)),
            None if word == 1 => (length, self.zero(Ty::I64)),
            None => (
                self.binary_imm(BinOp::LShr, length, word.ilog2().into()),
                self.binary_imm(BinOp::And, length, word as i64 - 1),
            ),
        };
        let mut pointers = [call.args[0], call.args[1]];
        for (count, size) in [(word_count, word), (byte_count, 1)] {
            let (ty, align) = (get_int_type(size), Align::natural(size));
            self.build_counted_loop(count, |x, index| {
                let [target, source] = pointers.map(|pointer| x.gep(ty, pointer, index));
                let value = x.load(ty, source, align, flags);
                x.store(value, target, align, flags);
            })?;
            pointers = pointers.map(|pointer| self.gep(ty, pointer, count));
        }
        Ok(())
    }

    pub(super) fn expand_memmove(&mut self, call: &Call) -> Result<()> {
        let (to, from, (length, flags)) = (call.args[0], call.args[1], self.get_length_and_flags(call));
        let align = call.aligns[0].min(call.aligns[1]);
        let (word, known) = (self.get_word_size(align), self.pool.as_bits(length));
        if let Some(bytes) = known.filter(|bytes| bytes / word <= MAX_UNROLLED_WORDS) {
            let mut loaded = ArenaVec::new_in(self.arena);
            for (offset, ty) in split_access(0..bytes, word) {
                let source = self.offset(from, offset);
                loaded.push((offset, self.load(ty, source, align.at_offset(offset), flags)));
            }
            for (offset, value) in loaded {
                let target = self.offset(to, offset);
                self.store(value, target, align.at_offset(offset), flags);
            }
            return Ok(());
        }
        let word = known.map_or(1, |bytes| self.get_word_size(align.at_offset(bytes)));
        let count = known.map_or(length, |bytes| self.b.pool.bits(self.b.address_type(), bytes / word));
        let (ty, align) = (get_int_type(word), Align::natural(word));
        let (forward, last) = (self.compare_addresses_ule(to, from), self.binary_imm(BinOp::Sub, count, 1));
        self.build_counted_loop(count, |x, step| {
            let backward = x.sub(last, step);
            let index = x.select(forward, step, backward);
            let (source, target) = (x.gep(ty, from, index), x.gep(ty, to, index));
            let value = x.load(ty, source, align, flags);
            x.store(value, target, align, flags);
        })
    }

    /// Builds `first <= second`. The result is unspecified if the address spaces are disjoint.
    fn compare_addresses_ule(&mut self, first: Value, second: Value) -> Value {
        let types = [first, second].map(|pointer| self.type_of(pointer));
        let is_generic = |ty: &Ty| {
            ty.address_space() == GENERIC_SPACE || ty.address_space() == 0 && self.context.has_generic_pointers()
        };
        let common = types.into_iter().find(is_generic).filter(|_| !types.contains(&Ty::ptr(CONSTANT_SPACE)));
        let [first, second] = [first, second].map(|pointer| {
            let pointer = common.map_or(pointer, |ty| self.cast(CastOp::AddrSpaceCast, pointer, ty));
            self.cast_to_address(pointer)
        });
        self.icmp(IntPredicate::Ule, first, second)
    }

    pub(super) fn cast_to_address(&mut self, pointer: Value) -> Value {
        let ty = self.type_of(pointer).with_scalar(self.address_type());
        self.cast(CastOp::PtrToInt, pointer, ty)
    }

    /// An integer with this byte in each of its bytes.
    fn splat_byte(&mut self, byte: Value, ty: Ty) -> Value {
        const ONES: u64 = u64::MAX / 0xff;
        match self.pool.as_bits(byte) {
            Some(bits) => self.pool.bits(ty, bits * ONES),
            None if ty == Ty::I8 => byte,
            None => {
                let wide = self.resize(byte, ty, false);
                self.binary_imm(BinOp::Mul, wide, ONES as i64)
            }
        }
    }

    pub(super) fn expand_memset(&mut self, call: &Call) -> Result<()> {
        let (to, byte, align, (length, flags)) =
            (call.args[0], call.args[1], call.aligns[0], self.get_length_and_flags(call));
        let word = self.get_word_size(align);
        let pattern = self.splat_byte(byte, get_int_type(word));
        let Some(bytes) = self.pool.as_bits(length) else {
            let words = self.binary_imm(BinOp::LShr, length, word.ilog2().into());
            self.fill_memory(to, pattern, words, align, flags)?;
            if word == 1 {
                return Ok(());
            }
            let (tail, rest) =
                (self.gep(get_int_type(word), to, words), self.binary_imm(BinOp::And, length, word as i64 - 1));
            return self.fill_memory(tail, byte, rest, Align::ONE, flags);
        };
        let looped = if bytes / word > MAX_UNROLLED_WORDS { bytes / word } else { 0 };
        let count = self.b.pool.bits(self.b.address_type(), looped);
        self.fill_memory(to, pattern, count, align, flags)?;
        for (offset, ty) in split_access(looped * word..bytes, word) {
            let (value, target) = (self.resize_folding(pattern, ty), self.offset(to, offset));
            self.store(value, target, align.at_offset(offset), flags);
        }
        Ok(())
    }

    pub(super) fn expand_memset_pattern(&mut self, call: &Call) -> Result<()> {
        self.check_types(call, self.pool.is_sized(self.type_of(call.args[1])), "a pattern of a sized type")?;
        let (count, flags) = self.get_length_and_flags(call);
        self.fill_memory(call.args[0], call.args[1], count, call.aligns[0], flags)
    }

    /// Stores `count` copies of a value, one after the other.
    fn fill_memory(&mut self, to: Value, value: Value, count: Value, align: Align, flags: Flags) -> Result<()> {
        let ty = self.type_of(value);
        let align = align.at_offset(self.pool.alloc_size(ty));
        self.build_counted_loop(count, |x, index| {
            let target = x.gep(ty, to, index);
            x.store(value, target, align, flags);
        })
    }

    /// Subtracts the bits that the mask clears, so that the result keeps the provenance of the pointer.
    pub(super) fn mask_pointer(&mut self, call: &Call) -> Result<Value> {
        self.check_types(call, call.ty.is_ptr(), "pointers")?;
        let address = self.cast_to_address(call.args[0]);
        let mut mask = self.b.resize(call.args[1], self.b.type_of(address), false);
        let preserved_bits = self.pool.layout().high_address_mask(call.ty.address_space());
        if preserved_bits != 0 {
            mask = self.binary_imm(BinOp::Or, mask, preserved_bits.cast_signed());
        }
        let masked = self.and(address, mask);
        let distance = self.sub(masked, address);
        Ok(self.gep(Ty::I8, call.args[0], distance))
    }

    pub(super) fn expand_load_relative(&mut self, call: &Call) -> Value {
        let entry = self.gep(Ty::I8, call.args[0], call.args[1]);
        let distance = self.load(Ty::I32, entry, Align::natural(4), Flags::empty());
        let target = self.gep(Ty::I8, call.args[0], distance);
        self.cast(CastOp::AddrSpaceCast, target, call.ty)
    }
}

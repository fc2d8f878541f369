//! The memory image of a constant.

use crate::{Compound, Constant, Pool, Ty, Value};

/// Returns the number whose little-endian encoding is `bytes`, of which there are at most eight.
#[inline]
pub fn decode_little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

impl Pool<'_> {
    /// Writes the bytes of `value` from offset `start` into `bytes`, which must be zero. Padding and undefined parts
    /// stay zero. Any part that is no number, such as an address, goes to `visit_other` with its offset in `value`.
    ///
    /// The time is proportional to the length of `bytes`, so a large constant can be copied in chunks.
    pub fn copy_constant_bytes(
        &self,
        value: Value,
        start: u64,
        bytes: &mut [u8],
        visit_other: &mut dyn FnMut(u64, Value),
    ) {
        Window { pool: self, start, bytes, visit_other }.write_constant(value, 0);
    }

    /// Returns how many bytes of `value` are given as numbers and not as `zeroinitializer` or `undef`; `None` if any
    /// part is no number.
    pub fn count_explicit_bytes(&self, value: Value) -> Option<u64> {
        match self.constant(value)? {
            Constant::Zero | Constant::Undef | Constant::Poison => Some(0),
            Constant::Bits(_) | Constant::Wide(_) | Constant::Data(_) => {
                Some(self.store_size(self.constant_type(value)))
            }
            Constant::Splat(lane) => {
                self.count_explicit_bytes(lane).map(|_| self.store_size(self.constant_type(value)))
            }
            Constant::Aggregate(members) => members.iter().map(|&member| self.count_explicit_bytes(member)).sum(),
            _ => None,
        }
    }
}

/// The part of an image that is being written.
struct Window<'w> {
    pool: &'w Pool<'w>,
    start: u64,
    bytes: &'w mut [u8],
    visit_other: &'w mut dyn FnMut(u64, Value),
}

impl Window<'_> {
    fn write_constant(&mut self, value: Value, offset: u64) {
        let (pool, end) = (self.pool, self.start + self.bytes.len() as u64);
        let ty = pool.constant_type(value);
        match pool.constant(value) {
            Some(Constant::Data(data)) => self.write_data(data, ty, offset),
            Some(Constant::Aggregate(members)) if !ty.is_vector() => {
                // Offsets ascend, so the first member that ends inside the window is found by bisection.
                let get_offset = |index: usize| offset + pool.member_offset(ty, index as u64);
                let (mut first, mut last) = (0, members.len());
                while first + 1 < last {
                    let middle = first.midpoint(last);
                    (first, last) = if get_offset(middle) <= self.start { (middle, last) } else { (first, middle) };
                }
                for index in (first..members.len()).take_while(|&index| get_offset(index) < end) {
                    self.write_constant(members[index], get_offset(index));
                }
            }
            Some(Constant::Aggregate(lanes)) => self.write_lanes(ty, offset, |index| lanes[index]),
            Some(Constant::Splat(lane)) => self.write_lanes(ty, offset, |_| lane),
            _ => self.write_scalar(value, offset, 0),
        }
    }

    fn write_data(&mut self, data: &[u8], ty: Ty, offset: u64) {
        let (element_size, stride) = match self.pool.compound(ty) {
            Some(Compound::Array { element, .. }) => (self.pool.store_size(element), self.pool.alloc_size(element)),
            _ => (1, 1),
        };
        let (chunk_size, stride) =
            if element_size == stride { (data.len(), data.len() as u64) } else { (element_size as usize, stride) };
        let first = self.start.saturating_sub(offset) / stride.max(1);
        for (chunk, index) in data.chunks(chunk_size.max(1)).zip(0..).skip(first as usize) {
            let offset = offset + index * stride;
            let source = chunk.get(self.start.saturating_sub(offset) as usize..).unwrap_or_default();
            let Some(target) = self.bytes.get_mut(offset.saturating_sub(self.start) as usize..) else { break };
            let length = source.len().min(target.len());
            target[..length].copy_from_slice(&source[..length]);
        }
    }

    /// The lanes of a vector are packed bit by bit.
    fn write_lanes(&mut self, ty: Ty, offset: u64, get_lane: impl Fn(usize) -> Value) {
        let lane_bits = self.pool.layout().bits(ty.scalar());
        for index in 0..ty.lanes() as usize {
            let bit = index as u64 * lane_bits;
            self.write_scalar(get_lane(index), offset + bit / 8, (bit % 8) as u32);
        }
    }

    fn write_scalar(&mut self, value: Value, offset: u64, shift: u32) {
        let words = match self.pool.constant(value) {
            Some(Constant::Zero | Constant::Undef | Constant::Poison) => return,
            Some(Constant::Bits(bits)) => &[bits],
            Some(Constant::Wide(words)) => words,
            _ => return (self.visit_other)(offset, value),
        };
        for (&word, word_index) in words.iter().zip(0u64..) {
            for (byte, index) in (u128::from(word) << shift).to_le_bytes().into_iter().zip(0..9) {
                let index = (offset + 8 * word_index + index).checked_sub(self.start);
                if let Some(target) = index.and_then(|index| self.bytes.get_mut(index as usize)) {
                    *target |= byte;
                }
            }
        }
    }
}

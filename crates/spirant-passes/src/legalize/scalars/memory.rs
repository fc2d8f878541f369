//! Loads and stores of illegal integers, which access exactly the bytes of their store size.

use super::limb::{self, extend_limbs, fold_binary_imm};
use crate::rewrite::Operand;
use spirant_ir::{Align, BinOp, Builder, Flags, Ty, Value};

/// A load or store that is being split.
pub(super) struct MemoryAccess {
    pub base: Value,
    pub align: Align,
    pub flags: Flags,
}

/// A legal integer in memory, which lies within one limb.
struct Chunk {
    ty: Ty,
    offset: u64,
    limb: usize,
    /// The position in the limb of its lowest bit.
    shift: u32,
}

/// Splits an access of the integer type `ty` into legal chunks, largest first.
fn split_access(ty: Ty) -> impl Iterator<Item = Chunk> {
    let (size, mut end) = (ty.bits().div_ceil(8), 0);
    std::iter::from_fn(move || {
        let (offset, bytes) = (end, 1 << (size - end).min(8).checked_ilog2()?);
        end += bytes;
        Some(Chunk { ty: Ty::int(8 * bytes), offset: offset.into(), limb: offset as usize / 8, shift: offset % 8 * 8 })
    })
}

impl MemoryAccess {
    pub fn load(&self, b: &mut Builder, ty: Ty, limb_types: &[Ty]) -> Vec<Value> {
        let mut limbs = vec![b.zero(limb_types[0]); limb_types.len()];
        for chunk in split_access(ty) {
            let pointer = b.offset(self.base, chunk.offset);
            let loaded = b.load(chunk.ty, pointer, self.align.at_offset(chunk.offset), self.flags);
            let widened = b.resize(loaded, limb_types[0], false);
            let shifted = fold_binary_imm(b, BinOp::Shl, widened, chunk.shift);
            limbs[chunk.limb] = limb::fold_binary(b, BinOp::Or, limbs[chunk.limb], shifted);
        }
        limbs
    }

    /// The padding bits of the last byte are stored as zeros.
    pub fn store(&self, b: &mut Builder, value: Operand) {
        let limbs = extend_limbs(b, value, false);
        for chunk in split_access(value.ty) {
            let lowered = fold_binary_imm(b, BinOp::LShr, limbs[chunk.limb], chunk.shift);
            let stored = limb::fold_resize(b, lowered, chunk.ty, false);
            let pointer = b.offset(self.base, chunk.offset);
            b.store(stored, pointer, self.align.at_offset(chunk.offset), self.flags);
        }
    }
}

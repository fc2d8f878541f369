//! Counting, reversing, shifting and gathering bits, at any width.

use super::direct::is_native_int;
use super::{Call, Expander};
use spirant_ir::BinOp::{self, And, LShr, Shl};
use spirant_ir::{IntPredicate, Intrinsic, Result, Ty, Value};

impl Expander<'_, '_, '_, '_> {
    pub(super) fn expand_bitwise(&mut self, call: &Call) -> Result<Value> {
        use Intrinsic::*;
        match call.id {
            CtPop | Ctlz | Cttz => self.count_bits(call.id, call.args[0]),
            BSwap => {
                self.check_types(call, call.ty.bits().is_multiple_of(16), "an even number of bytes")?;
                self.reverse_bits(BSwap, call.args[0])
            }
            BitReverse => self.reverse_bits(BitReverse, call.args[0]),
            FShl | FShr => Ok(self.expand_funnel_shift(call)),
            ClMul | Pdep | Pext => self.expand_bit_loop(call),
            _ => call.reject(&format!("for {}", self.format_type(call.ty))),
        }
    }

    /// The narrowest type that holds `ty` among those on which bit operations are legal, or else the widest.
    fn get_word_type(&self, ty: Ty) -> Ty {
        ty.with_scalar(Ty::int(if self.is_vulkan() { 32 } else { ty.bits().next_power_of_two().clamp(8, 64) }))
    }

    /// Extracts the word of `value` that starts at `bit`, zero-extended.
    fn extract_word(&mut self, value: Value, bit: u32) -> Value {
        let shifted = self.shift_by_constant(LShr, value, bit);
        let word_type = self.get_word_type(self.type_of(value));
        self.resize(shifted, word_type, false)
    }

    fn shift_by_constant(&mut self, op: BinOp, value: Value, bits: u32) -> Value {
        if bits == 0 { value } else { self.binary_imm(op, value, bits.into()) }
    }

    /// Counts per word, ending at the word where counting starts: a nonzero word discards the count so far.
    fn count_bits(&mut self, id: Intrinsic, value: Value) -> Result<Value> {
        let ty = self.type_of(value);
        let (word_ty, zero_is_poison) = (self.get_word_type(ty), self.int(Ty::I1, 0));
        let words = ty.bits().div_ceil(word_ty.bits());
        let mut total = None;
        for step in 0..words {
            let start = word_ty.bits() * if id == Intrinsic::Cttz { words - 1 - step } else { step };
            let padding = (start + word_ty.bits()).saturating_sub(ty.bits());
            let word = self.extract_word(value, start);
            let operands = if id == Intrinsic::CtPop { &[word][..] } else { &[word, zero_is_poison] };
            let mut count = self.build_intrinsic(id, operands)?;
            if padding != 0 && id == Intrinsic::Ctlz {
                count = self.binary_imm(BinOp::Sub, count, padding.into());
            } else if padding != 0 && id == Intrinsic::Cttz {
                let used = self.int(word_ty, (word_ty.bits() - padding).into());
                count = self.build_intrinsic(Intrinsic::UMin, &[count, used])?;
            }
            total = Some(total.map_or(count, |total| {
                let sum = self.add(total, count);
                if id == Intrinsic::CtPop {
                    return sum;
                }
                let is_empty = self.icmp_imm(IntPredicate::Eq, word, 0);
                self.select(is_empty, sum, count)
            }));
        }
        Ok(self.resize(total.unwrap_or(value), ty, false))
    }

    /// Reverses the bytes or the bits.
    fn reverse_bits(&mut self, id: Intrinsic, value: Value) -> Result<Value> {
        let ty = self.type_of(value);
        if is_native_int(ty) {
            return Ok(self.swap_halves(value, if id == Intrinsic::BSwap { 8 } else { 1 }));
        }
        let word_bits = self.get_word_type(ty).bits();
        let mut result = self.zero(ty);
        for start in (0..ty.bits()).step_by(word_bits as usize) {
            let word = self.extract_word(value, start);
            let reversed = self.build_intrinsic(id, &[word])?;
            let used = self.shift_by_constant(LShr, reversed, (start + word_bits).saturating_sub(ty.bits()));
            let resized = self.resize(used, ty, false);
            let shifted = self.shift_by_constant(Shl, resized, ty.bits().saturating_sub(start + word_bits));
            result = if start == 0 { shifted } else { self.or(result, shifted) };
        }
        Ok(result)
    }

    /// Swaps neighbouring groups of `group` bits, then groups of twice that, up to the halves of the value.
    fn swap_halves(&mut self, mut value: Value, mut group: u32) -> Value {
        while group < self.type_of(value).bits() {
            let even_groups = (u64::MAX / ((1 << group) + 1)) as i64;
            let (low, high) = (self.binary_imm(And, value, even_groups), self.shift_by_constant(LShr, value, group));
            let (raised, lowered) = (self.shift_by_constant(Shl, low, group), self.binary_imm(And, high, even_groups));
            value = self.or(raised, lowered);
            group *= 2;
        }
        value
    }

    fn expand_funnel_shift(&mut self, call: &Call) -> Value {
        let (high, low, amount, bits) = (call.args[0], call.args[1], call.args[2], call.ty.bits());
        let (kept, toward, filler, away) =
            if call.id == Intrinsic::FShl { (high, Shl, low, LShr) } else { (low, LShr, high, Shl) };
        let known = if bits == 1 { Some(0) } else { self.pool.as_uniform_bits(amount) };
        let (main, fill) = match known.map(|amount| (amount % u64::from(bits)) as u32) {
            Some(0) => return kept,
            Some(amount) => {
                (self.shift_by_constant(toward, kept, amount), self.shift_by_constant(away, filler, bits - amount))
            }
            None => {
                let top = self.int(call.ty, (bits - 1).into());
                let amount = if bits.is_power_of_two() {
                    self.and(amount, top)
                } else {
                    self.binary_imm(BinOp::URem, amount, bits.into())
                };
                let (filler, rest) = if high == low && bits.is_power_of_two() {
                    // The form of a rotation that drivers recognize.
                    let negated = self.negate_int(call.args[2]);
                    (filler, self.and(negated, top))
                } else {
                    // In two steps, as one shift by the whole width is undefined.
                    (self.shift_by_constant(away, filler, 1), self.sub(top, amount))
                };
                (self.binary(toward, kept, amount), self.binary(away, filler, rest))
            }
        };
        self.or(main, fill)
    }

    /// Carry-less multiplication, deposit and extraction: a loop over the set bits of the second argument.
    fn expand_bit_loop(&mut self, call: &Call) -> Result<Value> {
        let (source, mask) = (call.args[0], call.args[1]);
        let (zero, one, first) = (self.zero(call.ty), self.int(call.ty, 1), self.zero(Ty::I32));
        // `packed` is the position of the lowest set bit of `mask` in the compressed operand, as a one-bit mask.
        let [result, ..] = self.build_do_while([zero, mask, one, first], |x, [result, mask, packed, step]| {
            let negated = x.negate_int(mask);
            let lowest = x.and(mask, negated);
            let term = if call.id == Intrinsic::ClMul {
                x.mul(source, lowest)
            } else {
                let (from, to) = if call.id == Intrinsic::Pdep { (packed, lowest) } else { (lowest, packed) };
                let bit = x.and(source, from);
                let is_set = x.icmp_imm(IntPredicate::Ne, bit, 0);
                x.select(is_set, to, zero)
            };
            let step = x.binary_imm(BinOp::Add, step, 1);
            let next = [x.xor(result, term), x.xor(mask, lowest), x.add(packed, packed), step];
            Ok((next, x.icmp_imm(IntPredicate::Ult, step, call.ty.bits().into())))
        })?;
        Ok(result)
    }
}

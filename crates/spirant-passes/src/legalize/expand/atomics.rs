//! Atomic operations that have no instruction, as operations on an integer of 32 or 64 bits.
//!
//! A narrower access uses a compare-exchange of the aligned 32-bit word that contains it, and preserves the other
//! bytes.

use super::Expander;
use crate::Target;
use spirant_ir::{
    Align, Atomic, BinOp, CastOp, Flags, Inst, IntPredicate, Intrinsic, Op, Ordering, ProgramFeatures, Result, RmwOp,
    Ty, Value, bail,
};

/// Returns the pointer, accessed type, alignment and ordering of an atomic operation.
fn decode_access(inst: &Inst, type_of: impl Fn(Value) -> Ty) -> Option<(Value, Ty, Align, Atomic)> {
    match inst.op {
        Op::Load { align, atomic } => Some((inst.args[0], inst.ty, align, atomic?)),
        Op::Store { align, atomic } => Some((inst.args[1], type_of(inst.args[0]), align, atomic?)),
        Op::AtomicRmw { align, atomic, .. } | Op::CmpXchg { align, atomic, .. } => {
            Some((inst.args[0], type_of(inst.args[1]), align, atomic))
        }
        _ => None,
    }
}

/// Whether `atomicrmw op` is legal on `ty`.
fn is_legal_rmw(op: RmwOp, ty: Ty, target: &Target) -> bool {
    use RmwOp::*;
    match (op, ty) {
        (Xchg | Add | Sub | And | Or | Xor | Max | Min | UMax | UMin, Ty::I32 | Ty::I64) => true,
        (FAdd, Ty::HALF) => target.legality.atomic_half_add,
        (FAdd, Ty::FLOAT | Ty::DOUBLE) => target.legality.atomic_float_add,
        (FMax | FMin, Ty::HALF | Ty::FLOAT | Ty::DOUBLE) => target.legality.atomic_float_min_max,
        _ => false,
    }
}

/// Whether an atomic operation is legal.
pub(super) fn is_legal(inst: &Inst, type_of: impl Fn(Value) -> Ty, target: &Target) -> bool {
    decode_access(inst, type_of).is_none_or(|(_, ty, align, _)| {
        align.bytes() * 8 >= ty.bits().into()
            && match inst.op {
                Op::AtomicRmw { op, .. } => is_legal_rmw(op, ty, target),
                _ => matches!(ty, Ty::I32 | Ty::I64),
            }
    })
}

/// An atomic access to a field of a 32- or 64-bit word, or to the whole word.
#[derive(Clone, Copy)]
struct AtomicWord {
    ty: Ty,
    /// The integer type that is as wide as `ty`.
    int: Ty,
    word: Ty,
    pointer: Value,
    /// The position of the value's lowest bit, if it is narrower than the word.
    shift: Option<Value>,
    atomic: Atomic,
    flags: Flags,
}

impl AtomicWord {
    /// The ordering for a read-modify-write, which cannot be `unordered`.
    fn rmw_atomic(&self) -> Atomic {
        Atomic { ordering: self.atomic.ordering.max(Ordering::Monotonic), ..self.atomic }
    }

    fn align(&self) -> Align {
        Align::natural((self.word.bits() / 8).into())
    }
}

impl Expander<'_, '_, '_, '_> {
    pub(super) fn expand_atomic(&mut self, inst: &Inst) -> Result<Option<Value>> {
        let Some((pointer, ty, align, atomic)) = decode_access(inst, |value| self.type_of(value)) else {
            bail!(Invalid, "expected an atomic instruction, found {:?}", inst.op);
        };
        // Lanes that share a byte are updated together, which is also atomic for each.
        if let Op::AtomicRmw { op, .. } = inst.op
            && inst.flags.contains(Flags::ELEMENTWISE)
            && ty.is_vector()
            && ty.bits().is_multiple_of(8)
        {
            return self.expand_elementwise_rmw(inst, op, align, atomic).map(Some);
        }
        if self.is_alloca_address(pointer) {
            return self.expand_private_atomic(inst, pointer, ty, align);
        }
        let bits = self.pool.layout().bits(ty);
        if !matches!(bits, 8 | 16 | 32 | 64) {
            bail!(Unsupported, "atomic access: expected 8, 16, 32 or 64 bits, found {bits}");
        }
        if align.bytes() * 8 < bits {
            bail!(
                Unsupported,
                "atomic access of {bits} bits: expected align {}, found align {}",
                bits / 8,
                align.bytes()
            );
        }
        if matches!(inst.op, Op::AtomicRmw { op: RmwOp::FSub, .. })
            && is_legal_rmw(RmwOp::FAdd, ty, self.context.target)
        {
            let negated = self.inst(Op::FNeg, ty, &[inst.args[1]]);
            let op = Op::AtomicRmw { op: RmwOp::FAdd, align, atomic };
            return Ok(Some(self.inst_with_flags(op, ty, inst.flags, &[pointer, negated])));
        }
        if bits < 32 {
            self.context.features.require(ProgramFeatures::NARROW_ATOMICS)?;
        }
        let int = Ty::int(bits as u32);
        let (word, (pointer, shift)) =
            if bits < 32 { (Ty::I32, self.locate_containing_word(pointer, align)) } else { (int, (pointer, None)) };
        let word_access = AtomicWord { ty, int, word, pointer, shift, atomic, flags: inst.flags & Flags::VOLATILE };
        let old = match inst.op {
            Op::CmpXchg { failure, .. } => return self.expand_cmpxchg(&word_access, inst, failure).map(Some),
            Op::AtomicRmw { op, .. } => self.expand_rmw(&word_access, op, inst.args[1])?,
            Op::Store { .. } if shift.is_some() => {
                return self.expand_rmw(&word_access, RmwOp::Xchg, inst.args[0]).map(|_| None);
            }
            Op::Store { .. } => {
                let bits = self.cast_bits(inst.args[0], int);
                self.inst_with_flags(inst.op, Ty::VOID, inst.flags, &[bits, pointer]);
                return Ok(None);
            }
            _ => self.load_word(&word_access, atomic.ordering),
        };
        Ok(Some(self.extract_field(&word_access, old, ty)))
    }

    /// Expands `atomicrmw elementwise` to one operation for each lane.
    fn expand_elementwise_rmw(&mut self, inst: &Inst, op: RmwOp, align: Align, atomic: Atomic) -> Result<Value> {
        let (ty, flags) = (inst.ty.scalar(), inst.flags - Flags::ELEMENTWISE);
        let mut old_lanes = self.new_value_list();
        for lane in 0..inst.ty.lanes() {
            self.check_expansion((self.insts().len() - self.start) as u64)?;
            let offset = self.pool.member_offset(inst.ty, lane.into());
            let args = [self.offset(inst.args[0], offset), self.extract(inst.args[1], lane)];
            let op = Op::AtomicRmw { op, align: align.at_offset(offset), atomic };
            let scalar = Inst { op, ty, flags, origin: inst.origin, args: &args };
            old_lanes.extend(match is_legal(&scalar, |value| self.type_of(value), self.context.target) {
                true => Some(self.inst_with_flags(op, ty, flags, &args)),
                false => self.expand_atomic(&scalar)?,
            });
        }
        Ok(self.compose(inst.ty, &old_lanes))
    }

    /// Whether `pointer` is known to derive from an alloca. Address space 0 does not imply it, because it has globals
    /// too.
    fn is_alloca_address(&self, pointer: Value) -> bool {
        const MAX_CHAIN_LENGTH: usize = 16;
        let definition = |value: Value| value.as_inst().map(|index| &self.insts()[index]);
        let base = |inst: &&Inst| {
            let is_derived = matches!(inst.op, Op::Gep { .. } | Op::Cast(CastOp::AddrSpaceCast));
            is_derived.then(|| definition(inst.args[0]))?
        };
        std::iter::successors(definition(pointer), base)
            .take(MAX_CHAIN_LENGTH)
            .any(|inst| matches!(inst.op, Op::Alloca { .. }))
    }

    /// Private memory is not shared, so plain loads and stores suffice.
    fn expand_private_atomic(&mut self, inst: &Inst, pointer: Value, ty: Ty, align: Align) -> Result<Option<Value>> {
        let flags = inst.flags & Flags::VOLATILE;
        if let Op::Store { .. } = inst.op {
            self.store(inst.args[0], pointer, align, flags);
            return Ok(None);
        }
        let old = self.load(ty, pointer, align, flags);
        let (new, result) = match inst.op {
            Op::AtomicRmw { op, .. } => (self.compute_rmw_value(op, old, inst.args[1])?, old),
            Op::CmpXchg { .. } => {
                let equal = self.icmp(IntPredicate::Eq, old, inst.args[1]);
                (self.select(equal, inst.args[2], old), self.compose(inst.ty, &[old, equal]))
            }
            _ => return Ok(Some(old)),
        };
        self.store(new, pointer, align, flags);
        Ok(Some(result))
    }

    /// The address of the aligned word that holds a byte, and the byte's position in it in bits.
    fn locate_containing_word(&mut self, pointer: Value, align: Align) -> (Value, Option<Value>) {
        if align.bytes() >= 4 {
            return (pointer, Some(self.zero(Ty::I32)));
        }
        let address = self.cast_to_address(pointer);
        let offset = self.binary_imm(BinOp::And, address, 3);
        let (back, bytes) = (self.negate_int(offset), self.resize(offset, Ty::I32, false));
        (self.gep(Ty::I8, pointer, back), Some(self.binary_imm(BinOp::Shl, bytes, 3)))
    }

    /// Reinterprets `value` as the type `to`. One of the two types is a scalar integer.
    fn cast_bits(&mut self, value: Value, to: Ty) -> Value {
        let from = self.type_of(value);
        let addresses = |ty: Ty| ty.with_scalar(self.address_type());
        let (first, middle, second) = match (from.is_ptr(), to.is_ptr()) {
            (true, _) => (CastOp::PtrToInt, addresses(from), CastOp::Bitcast),
            (_, true) => (CastOp::Bitcast, addresses(to), CastOp::IntToPtr),
            _ => (CastOp::Bitcast, to, CastOp::Bitcast),
        };
        let value = self.cast(first, value, middle);
        self.cast(second, value, to)
    }

    /// Extracts the accessed field from `word`, as a value of type `ty`.
    fn extract_field(&mut self, word_access: &AtomicWord, word: Value, ty: Ty) -> Value {
        let lowered = word_access.shift.map_or(word, |shift| self.lshr(word, shift));
        let bits = self.resize(lowered, word_access.int, false);
        self.cast_bits(bits, ty)
    }

    /// Returns `word` with the accessed field replaced by `value`.
    fn insert_field(&mut self, word_access: &AtomicWord, word: Value, value: Value) -> Value {
        let bits = self.cast_bits(value, word_access.int);
        let Some(shift) = word_access.shift else { return bits };
        let (wide, ones) = (
            self.resize(bits, word_access.word, false),
            self.get_low_bits_mask(word_access.word, word_access.int.bits()),
        );
        let (shifted, mask) = (self.shl(wide, shift), self.shl(ones, shift));
        let others = self.not(mask);
        let kept = self.and(word, others);
        self.or(kept, shifted)
    }

    fn load_word(&mut self, word_access: &AtomicWord, ordering: Ordering) -> Value {
        let op = Op::Load { align: word_access.align(), atomic: Some(Atomic { ordering, ..word_access.atomic }) };
        self.inst_with_flags(op, word_access.word, word_access.flags, &[word_access.pointer])
    }

    /// Builds a compare-exchange of the word. Returns the old word and the success flag.
    fn build_word_cmpxchg(
        &mut self,
        word_access: &AtomicWord,
        expected: Value,
        new: Value,
        failure: Ordering,
    ) -> Result<[Value; 2]> {
        let atomic = word_access.rmw_atomic();
        let op = Op::CmpXchg { align: word_access.align(), atomic, failure };
        let ty = self.pool.literal_struct(&[word_access.word, Ty::I1])?;
        let pair = self.inst_with_flags(op, ty, word_access.flags, &[word_access.pointer, expected, new]);
        Ok([self.extract(pair, 0), self.extract(pair, 1)])
    }

    /// Expands an `atomicrmw`, and returns the old word.
    fn expand_rmw(&mut self, word_access: &AtomicWord, op: RmwOp, operand: Value) -> Result<Value> {
        if op == RmwOp::Xchg && word_access.shift.is_none() {
            let (bits, op) = (
                self.cast_bits(operand, word_access.int),
                Op::AtomicRmw { op, align: word_access.align(), atomic: word_access.atomic },
            );
            return Ok(self.inst_with_flags(op, word_access.word, word_access.flags, &[word_access.pointer, bits]));
        }
        let initial_word = self.load_word(word_access, Ordering::Monotonic);
        let [observed] = self.build_do_while([initial_word], |x, [word]| {
            let old = x.extract_field(word_access, word, word_access.ty);
            let new = x.compute_rmw_value(op, old, operand)?;
            let new = x.insert_field(word_access, word, new);
            let [observed, replaced] = x.build_word_cmpxchg(word_access, word, new, Ordering::Monotonic)?;
            Ok(([observed], x.not(replaced)))
        })?;
        Ok(observed)
    }

    fn expand_cmpxchg(&mut self, word_access: &AtomicWord, inst: &Inst, failure: Ordering) -> Result<Value> {
        let [expected, new] = [inst.args[1], inst.args[2]].map(|value| self.cast_bits(value, word_access.int));
        let [observed, replaced] = if word_access.shift.is_none() {
            self.build_word_cmpxchg(word_access, expected, new, failure)?
        } else {
            let initial = [self.load_word(word_access, Ordering::Monotonic), self.zero(Ty::I1)];
            self.build_do_while(initial, |x, [word, _]| {
                let (before, after) =
                    (x.insert_field(word_access, word, expected), x.insert_field(word_access, word, new));
                let [observed, replaced] = x.build_word_cmpxchg(word_access, before, after, failure)?;
                // Retry if the field matched and the exchange failed, because only the other bytes differed.
                let own = x.extract_field(word_access, observed, word_access.int);
                let matched = x.icmp(IntPredicate::Eq, own, expected);
                Ok(([observed, replaced], x.xor(matched, replaced)))
            })?
        };
        let old = self.extract_field(word_access, observed, word_access.ty);
        Ok(self.compose(inst.ty, &[old, replaced]))
    }

    /// The value that an `atomicrmw` stores.
    fn compute_rmw_value(&mut self, op: RmwOp, old: Value, operand: Value) -> Result<Value> {
        use RmwOp::*;
        let id = match op {
            Max => Intrinsic::SMax,
            Min => Intrinsic::SMin,
            UMax => Intrinsic::UMax,
            UMin => Intrinsic::UMin,
            USubSat => Intrinsic::USubSat,
            FMax => Intrinsic::MaxNum,
            FMin => Intrinsic::MinNum,
            FMaximum => Intrinsic::Maximum,
            FMinimum => Intrinsic::Minimum,
            FMaximumNum => Intrinsic::MaximumNum,
            FMinimumNum => Intrinsic::MinimumNum,
            _ => return Ok(self.compute_basic_rmw_value(op, old, operand)),
        };
        self.build_intrinsic(id, &[old, operand])
    }

    fn compute_basic_rmw_value(&mut self, op: RmwOp, old: Value, operand: Value) -> Value {
        match op {
            RmwOp::Nand => {
                let both = self.and(old, operand);
                self.not(both)
            }
            RmwOp::UIncWrap => {
                let (wraps, next) = (self.icmp(IntPredicate::Uge, old, operand), self.binary_imm(BinOp::Add, old, 1));
                let zero = self.b.zero(self.b.type_of(old));
                self.select(wraps, zero, next)
            }
            // Zero wraps to the maximum, which is not below any operand.
            RmwOp::UDecWrap => {
                let next = self.binary_imm(BinOp::Sub, old, 1);
                self.select_min_max(IntPredicate::Ult, next, operand)
            }
            RmwOp::USubCond => {
                let (fits, difference) = (self.icmp(IntPredicate::Uge, old, operand), self.sub(old, operand));
                self.select(fits, difference, old)
            }
            // Each remaining operation except `xchg` has the name of a binary operation.
            _ => BinOp::from_name(op.name()).map_or(operand, |op| self.binary(op, old, operand)),
        }
    }
}

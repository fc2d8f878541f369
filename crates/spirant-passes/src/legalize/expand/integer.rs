//! Integer arithmetic at any width: overflow, saturation, fixed point and comparison.

use super::{Call, Expander};
use spirant_ir::IntPredicate::{self, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use spirant_ir::{BinOp, Intrinsic, Result, Ty, Value};

impl Expander<'_, '_, '_, '_> {
    pub(super) fn expand_integer(&mut self, call: &Call) -> Result<Value> {
        use Intrinsic::*;
        let (a, b) = (call.args[0], call.args[1.min(call.args.len() - 1)]);
        let signed = call.id.name().starts_with('s');
        let (less, greater) = if signed { (Slt, Sgt) } else { (Ult, Ugt) };
        Ok(match call.id {
            Abs => {
                let (negative, negated) = (self.build_is_negative(a), self.negate_int(a));
                self.select(negative, negated, a)
            }
            SMin | UMin => self.select_min_max(less, a, b),
            SMax | UMax => self.select_min_max(greater, a, b),
            SCmp | UCmp => {
                self.check_types(call, call.ty.bits() >= 2, "a result of two bits or more")?;
                // LLVM would turn the strict comparisons into this intrinsic, which NVIDIA's driver 580 fails to build.
                let [above, below] = if signed { [Sge, Sle] } else { [Uge, Ule] }.map(|predicate| {
                    let holds = self.icmp(predicate, a, b);
                    self.resize(holds, call.ty, false)
                });
                self.sub(above, below)
            }
            SAddOverflow | UAddOverflow | SSubOverflow | USubOverflow | SMulOverflow | UMulOverflow => {
                let pair = self.compute_with_overflow(call.id, signed, a, b)?;
                self.compose(call.ty, &pair)
            }
            UAddSat | USubSat if call.ty.bits() != 32 && self.context.target.workarounds.saturate_with_masks => {
                self.saturate_with_mask(call.id == UAddSat, a, b)
            }
            SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat => {
                let [wrapped, overflowed] = self.compute_with_overflow(call.id, signed, a, b)?;
                // A signed result saturates toward the sign of its first operand.
                let limit = if signed {
                    let (sign, maximum) = (self.broadcast_sign(a), self.get_low_bits_mask(call.ty, call.ty.bits() - 1));
                    self.xor(sign, maximum)
                } else {
                    self.int(call.ty, if call.id == USubSat { 0 } else { -1 })
                };
                self.select(overflowed, limit, wrapped)
            }
            SMulHigh | UMulHigh => {
                let [a, b] = self.extend_to_double_width([a, b], signed);
                let product = self.mul(a, b);
                let high = self.binary_imm(BinOp::LShr, product, call.ty.bits().into());
                self.resize(high, call.ty, false)
            }
            SMulFix | UMulFix | SDivFix | UDivFix | SMulFixSat | UMulFixSat | SDivFixSat | UDivFixSat => {
                self.expand_fixed_point(call, signed)?
            }
            _ => self.expand_bitwise(call)?,
        })
    }

    /// `uadd.sat` or `usub.sat` without a comparison: the carry is the majority of three top bits.
    fn saturate_with_mask(&mut self, is_addition: bool, a: Value, b: Value) -> Value {
        let (wrapped, inverted) = if is_addition { (self.add(a, b), b) } else { (self.sub(a, b), self.not(b)) };
        let (both, either, complement) = (self.and(a, inverted), self.or(a, inverted), self.not(wrapped));
        let propagated = self.and(either, complement);
        let carries = self.or(both, propagated);
        let mask = self.broadcast_sign(carries);
        if is_addition { self.or(wrapped, mask) } else { self.and(wrapped, mask) }
    }

    /// The wrapped result of the operation in an intrinsic, and whether it differs from the exact one.
    fn compute_with_overflow(&mut self, id: Intrinsic, signed: bool, a: Value, b: Value) -> Result<[Value; 2]> {
        use Intrinsic::*;
        let op = match id {
            SAddOverflow | UAddOverflow | SAddSat | UAddSat => BinOp::Add,
            SSubOverflow | USubOverflow | SSubSat | USubSat => BinOp::Sub,
            SShlSat | UShlSat => BinOp::Shl,
            _ => BinOp::Mul,
        };
        let wrapped = self.binary(op, a, b);
        let overflowed = match (op, signed) {
            (BinOp::Add, false) => self.icmp(Ult, wrapped, a),
            (BinOp::Sub, false) => self.icmp(Ult, a, b),
            (BinOp::Add | BinOp::Sub, true) => {
                let (first, second) = (self.xor(a, wrapped), self.xor(b, if op == BinOp::Add { wrapped } else { a }));
                let both = self.and(first, second);
                self.build_is_negative(both)
            }
            (BinOp::Shl, _) => {
                let restored = self.binary(get_right_shift_op(signed), wrapped, b);
                self.icmp(Ne, restored, a)
            }
            (_, true) => {
                let (high, sign) = (self.build_intrinsic(SMulHigh, &[a, b])?, self.broadcast_sign(wrapped));
                self.icmp(Ne, high, sign)
            }
            (_, false) => {
                let high = self.build_intrinsic(UMulHigh, &[a, b])?;
                self.icmp_imm(Ne, high, 0)
            }
        };
        Ok([wrapped, overflowed])
    }

    /// Works at twice the width, and rounds down as LLVM's code generators do.
    fn expand_fixed_point(&mut self, call: &Call, signed: bool) -> Result<Value> {
        let (name, bits) = (call.id.name(), call.ty.bits());
        let value_bits = bits - u32::from(signed);
        let scale = self.get_bounded_immediate(call, 2, 0..=value_bits.into())?;
        let [a, b] = self.extend_to_double_width([call.args[0], call.args[1]], signed);
        let mut exact = if name[1..].starts_with("mul") {
            let product = self.mul(a, b);
            self.binary_imm(get_right_shift_op(signed), product, scale as i64)
        } else {
            let scaled = self.binary_imm(BinOp::Shl, a, scale as i64);
            if signed { self.divide_floor(scaled, b) } else { self.binary(BinOp::UDiv, scaled, b) }
        };
        if name.ends_with(".sat") {
            let maximum = self.get_low_bits_mask(self.b.type_of(exact), value_bits);
            exact = self.select_min_max(if signed { Slt } else { Ult }, exact, maximum);
            if signed {
                let ty = self.b.type_of(exact);
                let minimum = self.get_high_bits_mask(ty, value_bits);
                exact = self.select_min_max(Sgt, exact, minimum);
            }
        }
        Ok(self.resize(exact, call.ty, false))
    }

    /// A signed quotient, rounded toward negative infinity.
    fn divide_floor(&mut self, a: Value, b: Value) -> Value {
        let quotient = self.binary(BinOp::SDiv, a, b);
        let (product, signs) = (self.mul(quotient, b), self.xor(a, b));
        let (inexact, step) = (self.icmp(Ne, product, a), self.broadcast_sign(signs));
        let lowered = self.add(quotient, step);
        self.select(inexact, lowered, quotient)
    }

    fn extend_to_double_width(&mut self, values: [Value; 2], signed: bool) -> [Value; 2] {
        let ty = self.type_of(values[0]);
        values.map(|value| self.resize(value, ty.with_scalar(Ty::int(2 * ty.bits())), signed))
    }

    /// Returns `a` if `a predicate b` holds, else `b`.
    pub(super) fn select_min_max(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        let holds = self.icmp(predicate, a, b);
        self.select(holds, a, b)
    }

    pub(super) fn negate_int(&mut self, value: Value) -> Value {
        let zero = self.b.zero(self.b.type_of(value));
        self.sub(zero, value)
    }

    pub(super) fn build_is_negative(&mut self, value: Value) -> Value {
        self.icmp_imm(Slt, value, 0)
    }

    /// Copies the sign bit to every bit.
    fn broadcast_sign(&mut self, value: Value) -> Value {
        let top = self.type_of(value).bits() - 1;
        self.binary_imm(BinOp::AShr, value, top.into())
    }

    /// The constant in which all but the lowest `count` bits are set.
    fn get_high_bits_mask(&mut self, ty: Ty, count: u32) -> Value {
        let words = self.arena.alloc_slice_fill_copy(ty.bits().div_ceil(64) as usize, u64::MAX);
        words[..count as usize / 64].fill(0);
        words[count as usize / 64] <<= count % 64;
        self.pool.wide_bits(ty, words)
    }

    /// The constant whose lowest `count` bits are set.
    pub(super) fn get_low_bits_mask(&mut self, ty: Ty, count: u32) -> Value {
        let words = self.arena.alloc_slice_fill_copy(count as usize / 64 + 1, u64::MAX);
        words[count as usize / 64] = (1 << (count % 64)) - 1;
        self.pool.wide_bits(ty, words)
    }
}

fn get_right_shift_op(signed: bool) -> BinOp {
    if signed { BinOp::AShr } else { BinOp::LShr }
}

//! Integer and bitwise instructions.

use super::{Emitter, Mnemonic, OperandType, Source};
use spirant_ir::{BinOp, CastOp, IntPredicate, Intrinsic, Op, Result, Ty, Value, error};

fn get_right_shift(is_signed: bool) -> BinOp {
    if is_signed { BinOp::AShr } else { BinOp::LShr }
}

impl Emitter<'_, '_, '_, '_> {
    pub(super) fn build_integer_instruction(
        &mut self,
        mnemonic: &mut Mnemonic,
        operands: OperandType,
        sources: &[Source],
    ) -> Result<Value> {
        use Intrinsic::*;
        let OperandType { ty, is_signed } = operands;
        let ([min, max], no_poison) = (if is_signed { [SMin, SMax] } else { [UMin, UMax] }, self.zero(Ty::I1));
        let op = match mnemonic.name {
            "and" => Op::Binary(BinOp::And),
            "or" => Op::Binary(BinOp::Or),
            "xor" => Op::Binary(BinOp::Xor),
            "not" => return self.coerce_sources(sources, [ty]).map(|[a]| self.not(a)),
            _ if ty == Ty::I1 => return Err(mnemonic.make_unsupported_error()),
            "min" => Op::intrinsic(min),
            "max" => Op::intrinsic(max),
            "add" | "addc" | "sub" | "subc" => {
                let [a, b] = self.coerce_sources(sources, [ty; 2])?;
                return self.add_with_carry(mnemonic, a, b);
            }
            "mul" | "mul24" => {
                let [a, b] = self.coerce_sources(sources, [ty; 2])?;
                return self.build_product(mnemonic, [a, b], is_signed);
            }
            "mad" | "madc" => {
                let sum_type = if mnemonic.modifiers.contains(&"wide") { Ty::int(2 * ty.bits()) } else { ty };
                let [a, b, addend] = self.coerce_sources(sources, [ty, ty, sum_type])?;
                let product = self.build_product(mnemonic, [a, b], is_signed)?;
                return self.add_with_carry(mnemonic, product, addend);
            }
            "sad" => {
                let [a, b, addend] = self.coerce_sources(sources, [ty; 3])?;
                let [larger, smaller] = [max, min].map(|id| self.build_intrinsic(id, &[a, b]));
                let distance = self.sub(larger, smaller);
                return Ok(self.add(distance, addend));
            }
            name @ ("shl" | "shr") => {
                let [value, amount] = self.coerce_sources(sources, [ty, Ty::I32])?;
                let op = if name == "shl" { BinOp::Shl } else { get_right_shift(is_signed) };
                return Ok(self.build_shift(op, value, amount));
            }
            "bfe" => return self.extract_bit_field(operands, sources),
            "bfi" => return self.insert_bit_field(ty, sources),
            "lop3" if ty == Ty::I32 => return self.build_truth_table(sources),
            "shf" if ty == Ty::I32 => return self.build_funnel_shift(mnemonic, sources),
            "prmt" if ty == Ty::I32 => return self.build_permutation(sources),
            "dp2a" | "dp4a" if ty == Ty::I32 => return self.build_dot_product(mnemonic, sources),
            name @ ("abs" | "neg" | "brev" | "popc" | "clz" | "bfind") => {
                let [a] = self.coerce_sources(sources, [ty])?;
                let count = match name {
                    "abs" => return Ok(self.build_intrinsic(Abs, &[a, no_poison])),
                    "neg" => return Ok(self.binary_imm(BinOp::Mul, a, -1)),
                    "brev" => return Ok(self.build_intrinsic(BitReverse, &[a])),
                    "popc" => self.build_intrinsic(CtPop, &[a]),
                    "clz" => self.build_intrinsic(Ctlz, &[a, no_poison]),
                    "bfind" if !is_signed => self.find_highest_bit(a, mnemonic.take_modifier("shiftamt")),
                    _ => return Err(mnemonic.make_unsupported_error()),
                };
                return Ok(self.resize(count, Ty::I32, true));
            }
            _ => return Err(mnemonic.make_unsupported_error()),
        };
        self.coerce_sources(sources, [ty; 2]).map(|args| self.inst(op, ty, &args))
    }

    /// Builds the sum or difference of an instruction. A name that ends in `c` reads the carry, and `.cc` writes it.
    fn add_with_carry(&mut self, mnemonic: &mut Mnemonic, a: Value, b: Value) -> Result<Value> {
        let (is_subtraction, ty) = (mnemonic.name.starts_with("sub"), self.type_of(a));
        let mut terms = vec![b];
        if mnemonic.name.ends_with('c') {
            let message = "expected an earlier `.cc` instruction in the same `asm` expression";
            let carry = self.carry.ok_or_else(|| error!(Unsupported, "{}: {message}", mnemonic.name))?;
            terms.push(self.resize(carry, ty, false));
        }
        let (writes_carry, mut total, mut carry) = (mnemonic.take_modifier("cc"), a, self.zero(Ty::I1));
        for term in terms {
            let next = self.binary(if is_subtraction { BinOp::Sub } else { BinOp::Add }, total, term);
            if writes_carry {
                let has_wrapped = self.icmp(IntPredicate::Ult, if is_subtraction { total } else { next }, term);
                carry = self.or(carry, has_wrapped);
                self.carry = Some(carry);
            }
            total = next;
        }
        Ok(total)
    }

    fn build_product(&mut self, mnemonic: &mut Mnemonic, mut factors: [Value; 2], is_signed: bool) -> Result<Value> {
        if mnemonic.name == "mul24" && self.type_of(factors[0]) == Ty::I32 {
            factors = factors.map(|factor| {
                let shifted = self.binary_imm(BinOp::Shl, factor, 8);
                self.binary_imm(get_right_shift(is_signed), shifted, 8)
            });
        }
        match mnemonic.take_any(&["lo", "hi", "wide"]) {
            Some(0) => Ok(self.mul(factors[0], factors[1])),
            Some(2) if mnemonic.name != "mul24" => {
                let ty = Ty::int(2 * self.type_of(factors[0]).bits());
                let [a, b] = factors.map(|factor| self.resize(factor, ty, is_signed));
                Ok(self.mul(a, b))
            }
            Some(1) if mnemonic.name != "mul24" => {
                Ok(self.build_intrinsic(if is_signed { Intrinsic::SMulHigh } else { Intrinsic::UMulHigh }, &factors))
            }
            _ => Err(mnemonic.make_unsupported_error()),
        }
    }

    /// An amount of the width or more shifts every bit out.
    fn build_shift(&mut self, op: BinOp, value: Value, amount: Value) -> Value {
        let ty = self.type_of(value);
        let last_bit = self.int(Ty::I32, (ty.bits() - 1).into());
        let clamped = self.build_intrinsic(Intrinsic::UMin, &[amount, last_bit]);
        let clamped = self.resize(clamped, ty, false);
        let shifted = self.binary(op, value, clamped);
        if op == BinOp::AShr {
            return shifted;
        }
        let (is_too_far, zero) = (self.icmp(IntPredicate::Ugt, amount, last_bit), self.zero(ty));
        self.select(is_too_far, zero, shifted)
    }

    /// Returns the position of a bit field, and a mask of its length at bit 0. Only 8 bits of each operand count.
    fn decode_bit_field(&mut self, ty: Ty, operands: [Value; 2]) -> [Value; 2] {
        let ([position, length], ones) = (operands.map(|it| self.binary_imm(BinOp::And, it, 0xff)), self.int(ty, -1));
        let high_bits = self.build_shift(BinOp::Shl, ones, length);
        [position, self.not(high_bits)]
    }

    fn extract_bit_field(&mut self, OperandType { ty, is_signed }: OperandType, sources: &[Source]) -> Result<Value> {
        let [value, operands @ ..] = self.coerce_sources(sources, [ty, Ty::I32, Ty::I32])?;
        let [position, mask] = self.decode_bit_field(ty, operands);
        let shifted = self.build_shift(get_right_shift(is_signed), value, position);
        let field = self.and(shifted, mask);
        if !is_signed {
            return Ok(field);
        }
        let lower_bits = self.binary_imm(BinOp::LShr, mask, 1);
        let sign_bit = self.xor(mask, lower_bits);
        let flipped = self.xor(field, sign_bit);
        Ok(self.sub(flipped, sign_bit))
    }

    fn insert_bit_field(&mut self, ty: Ty, sources: &[Source]) -> Result<Value> {
        let [field, base, operands @ ..] = self.coerce_sources(sources, [ty, ty, Ty::I32, Ty::I32])?;
        let [position, mask] = self.decode_bit_field(ty, operands);
        let [field, mask] = [field, mask].map(|it| self.build_shift(BinOp::Shl, it, position));
        let difference = self.xor(base, field);
        let changed_bits = self.and(difference, mask);
        Ok(self.xor(base, changed_bits))
    }

    /// Bit `4a + 2b + c` of the last operand is the result for the bits `a`, `b` and `c`.
    fn build_truth_table(&mut self, sources: &[Source]) -> Result<Value> {
        let [inputs @ .., table] = self.coerce_sources(sources, [Ty::I32; 4])?;
        let table = self.pool.as_bits(table).ok_or_else(|| error!(Invalid, "lop3: expected a constant table"))?;
        let (complements, zero) = (inputs.map(|input| self.not(input)), self.zero(Ty::I32));
        Ok((0..8).filter(|row| table >> row & 1 != 0).fold(zero, |result, row| {
            let [a, b, c] =
                [0, 1, 2].map(|index| if row & 4 >> index != 0 { inputs[index] } else { complements[index] });
            let product = self.and(a, b);
            let product = self.and(product, c);
            self.or(result, product)
        }))
    }

    fn build_funnel_shift(&mut self, mnemonic: &mut Mnemonic, sources: &[Source]) -> Result<Value> {
        let [low, high, amount] = self.coerce_sources(sources, [Ty::I32; 3])?;
        let (Some(direction), Some(mode)) = (mnemonic.take_any(&["l", "r"]), mnemonic.take_any(&["wrap", "clamp"]))
        else {
            return Err(mnemonic.make_unsupported_error());
        };
        let (id, saturated) = [(Intrinsic::FShl, low), (Intrinsic::FShr, high)][direction];
        let wrapped = self.build_intrinsic(id, &[high, low, amount]);
        if mode == 0 {
            return Ok(wrapped);
        }
        let is_saturated = self.icmp_imm(IntPredicate::Uge, amount, 32);
        Ok(self.select(is_saturated, saturated, wrapped))
    }

    /// Each nibble of the third operand selects one of eight bytes. Its highest bit replicates that byte's sign.
    fn build_permutation(&mut self, sources: &[Source]) -> Result<Value> {
        let [low, high, selectors] = self.coerce_sources(sources, [Ty::I32; 3])?;
        let mut result = self.zero(Ty::I32);
        for position in 0..4 {
            let selector = self.binary_imm(BinOp::LShr, selectors, 4 * position);
            let [is_high, replicates_sign] = [4, 8].map(|bit| {
                let masked = self.binary_imm(BinOp::And, selector, bit);
                self.icmp_imm(IntPredicate::Ne, masked, 0)
            });
            let (word, index) = (self.select(is_high, high, low), self.binary_imm(BinOp::And, selector, 3));
            let offset = self.binary_imm(BinOp::Mul, index, 8);
            let shifted = self.lshr(word, offset);
            let sign = self.extract_element(shifted, 8, 0, true);
            let sign = self.binary_imm(BinOp::AShr, sign, 8);
            let byte = self.select(replicates_sign, sign, shifted);
            let byte = self.binary_imm(BinOp::And, byte, 0xff);
            let byte = self.binary_imm(BinOp::Shl, byte, 8 * position);
            result = self.or(result, byte);
        }
        Ok(result)
    }

    /// `dp4a` multiplies bytes. `dp2a` multiplies 16-bit halves by the low or the high two bytes.
    fn build_dot_product(&mut self, mnemonic: &mut Mnemonic, sources: &[Source]) -> Result<Value> {
        let [a, b, mut total] = self.coerce_sources(sources, [Ty::I32; 3])?;
        let (count, first_byte) = match (mnemonic.name, mnemonic.take_any(&["lo", "hi"])) {
            ("dp4a", None) => (4, 0),
            ("dp2a", Some(half)) => (2, 2 * half as i64),
            _ => return Err(mnemonic.make_unsupported_error()),
        };
        for index in 0..count {
            let a = self.extract_element(a, 32 / count, index, mnemonic.get_type(0)?.is_signed);
            let b = self.extract_element(b, 8, first_byte + index, mnemonic.get_type(1)?.is_signed);
            let product = self.mul(a, b);
            total = self.add(total, product);
        }
        Ok(total)
    }

    /// Returns the element `index` of a `word` that packs elements of `bits` bits.
    fn extract_element(&mut self, word: Value, bits: i64, index: i64, is_signed: bool) -> Value {
        let shifted = self.binary_imm(BinOp::Shl, word, 32 - bits * (index + 1));
        self.binary_imm(get_right_shift(is_signed), shifted, 32 - bits)
    }

    /// Returns the index of the highest set bit, or its distance from the top; -1 if no bit is set.
    fn find_highest_bit(&mut self, value: Value, is_distance: bool) -> Value {
        let (ty, no_poison) = (self.type_of(value), self.zero(Ty::I1));
        let distance = self.build_intrinsic(Intrinsic::Ctlz, &[value, no_poison]);
        let result = if is_distance { distance } else { self.binary_imm(BinOp::Xor, distance, (ty.bits() - 1).into()) };
        let is_zero = self.icmp_imm(IntPredicate::Eq, value, 0);
        let none = self.cast(CastOp::SExt, is_zero, ty);
        self.or(result, none)
    }
}

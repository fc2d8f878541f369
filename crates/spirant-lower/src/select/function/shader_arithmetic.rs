//! Arithmetic on Vulkan, where the direct instruction needs a decoration, is slow, or meets a defect of a driver.

use crate::select::function::FunctionSelector;
use crate::select::opcodes::{INT_COMPARISONS, get_binary_opcode};
use crate::select::types::scalars::encode_unit;
use crate::settings::FpContract;
use spirant_emit::Id;
use spirant_emit::spirv::{Decoration, Op};
use spirant_ir::{BinOp, Body, CastOp, Flags, Inst, IntPredicate, Op as IrOp, Pool, Result, Ty, Value};

/// Returns the bits that may be set in a lane of the integer `value`, which has at most 64 bits.
fn find_possible_bits(body: &Body, pool: &Pool, value: Value, depth: u32) -> u64 {
    const MAX_DEPTH: u32 = 4;
    let all = u64::MAX >> (64 - body.type_of(pool, value).bits());
    let Some(inst) = body.definition(value).filter(|_| depth < MAX_DEPTH) else {
        return pool.as_uniform_bits(value).unwrap_or(all);
    };
    let find = |index: usize| find_possible_bits(body, pool, inst.args[index], depth + 1);
    let get_amount = || pool.as_uniform_bits(inst.args[1]).filter(|&amount| amount < inst.ty.bits().into());
    all & match inst.op {
        IrOp::Cast(CastOp::ZExt | CastOp::Trunc) | IrOp::Copy => find(0),
        IrOp::Binary(BinOp::And) => find(0) & find(1),
        IrOp::Binary(BinOp::Shl) if let Some(amount) = get_amount() => find(0) << amount,
        IrOp::Binary(BinOp::LShr) if let Some(amount) = get_amount() => find(0) >> amount,
        IrOp::Binary(BinOp::AShr) if let Some(amount) = get_amount() => {
            Some(find(0)).filter(|&bits| bits <= all >> 1).map_or(all, |bits| bits >> amount)
        }
        _ => all,
    }
}

impl FunctionSelector<'_, '_> {
    #[inline(never)]
    pub fn select_shader_binary(&mut self, inst: &Inst, op: BinOp, lhs: Id, mut rhs: Id) -> Result<Id> {
        let workarounds = self.session.target.workarounds;
        let mut opcode = get_binary_opcode(op);
        match op {
            BinOp::Or | BinOp::Xor if workarounds.join_bytes_by_addition && self.joins_bytes(inst) => opcode = Op::IAdd,
            BinOp::Shl | BinOp::LShr | BinOp::AShr if workarounds.define_all_values => {
                rhs = self.wrap_index(inst.args[1], inst.ty.bits())?
            }
            _ => {}
        }
        let result = self.emit_value(opcode, inst.ty, &[lhs, rhs])?;
        self.decorate_contraction(result, op, inst.flags);
        if matches!(op, BinOp::FAdd | BinOp::FSub) && workarounds.guard_signed_zeros && !inst.flags.contains(Flags::NSZ)
        {
            return self.guard_zero_addend(inst, op, result);
        }
        Ok(result)
    }

    /// Whether the integer `value` is known to have at most 16 significant bits.
    pub fn is_narrow(&self, value: Value) -> bool {
        find_possible_bits(&self.body, self.pool, value, 0) <= u16::MAX.into()
    }

    /// Whether one operand is a byte, and the other has none of its bits.
    fn joins_bytes(&self, inst: &Inst) -> bool {
        let [lhs, rhs] = [0, 1].map(|index| find_possible_bits(&self.body, self.pool, inst.args[index], 0));
        lhs & rhs == 0 && (lhs == 0xff || rhs == 0xff)
    }

    /// If one term of `sum` is a constant with a lane of +0, selects that term wherever the other is -0.
    fn guard_zero_addend(&mut self, inst: &Inst, op: BinOp, sum: Id) -> Result<Id> {
        let (ty, sign) = (inst.ty, 1 << (inst.ty.bits() - 1));
        // The bits of each operand for which its term is +0.
        let zero_bits = [0, if op == BinOp::FSub { sign } else { 0 }];
        let has_zero_lane = |&index: &usize| {
            let (operand, bits) = (inst.args[index], Some(zero_bits[index]));
            self.pool.as_bits(operand) == bits
                || (0..ty.lanes()).any(|lane| self.pool.element_bits(operand, lane.into()) == bits)
        };
        let Some(index) = (0..2).find(has_zero_lane) else { return Ok(sum) };
        let (mut term, other) = (self.get_value_id(inst.args[index])?, self.get_value_id(inst.args[1 - index])?);
        if zero_bits[index] != 0 {
            term = self.emit_value(Op::FNegate, ty, &[term])?;
        }
        let int = ty.with_scalar(Ty::int(ty.bits()));
        let operands =
            [self.emit_value(Op::Bitcast, int, &[other])?, self.get_number(int, zero_bits[1 - index] ^ sign)?];
        let is_negative_zero = self.emit_value(Op::IEqual, ty.with_scalar(Ty::I1), &operands)?;
        self.emit_value(Op::Select, ty, &[is_negative_zero, term, sum])
    }

    /// For `Workarounds::guard_signed_zeros`: selects between the `floats` -1 and +0, or 1 and -0, by converting an
    /// integer. Returns `None` for any other operands.
    #[inline(never)]
    pub fn emit_unit_selection(&mut self, condition: Id, ty: Ty, floats: [Option<u64>; 2]) -> Result<Option<Id>> {
        let (minus_one, sign) = (encode_unit(ty, -1.0), 1 << (ty.bits() - 1));
        let is_pair = |flip| [minus_one, 0].iter().all(|bits| floats.contains(&Some(bits ^ flip)));
        let Some(flip) = [0, sign].into_iter().find(|&flip| is_pair(flip)) else { return Ok(None) };
        let word = ty.with_scalar(Ty::I32);
        let [if_true, if_false] = floats.map(|bits| if bits == Some(flip) { 0 } else { u32::MAX.into() });
        let operands = [condition, self.get_number(word, if_true)?, self.get_number(word, if_false)?];
        let integer = self.emit_value(Op::Select, word, &operands)?;
        let float = self.emit_value(Op::ConvertSToF, ty, &[integer])?;
        if flip == 0 { Ok(Some(float)) } else { self.emit_value(Op::FNegate, ty, &[float]).map(Some) }
    }

    /// Whether `inst` orders a 64-bit value whose sign was shifted in from a lower bit.
    #[inline(never)]
    pub fn compares_signed_field(&self, inst: &Inst, predicate: IntPredicate) -> bool {
        let strip_shift = |value, op| {
            let shift = self.body.definition(value).filter(|it| it.op == IrOp::Binary(op) && it.args[1].is_constant());
            shift.map(|shift| shift.args[0])
        };
        let is_field = |value| strip_shift(strip_shift(value, BinOp::AShr).unwrap_or(value), BinOp::Shl).is_some();
        predicate.is_signed() && self.type_of(inst.args[0]).bits() == 64 && inst.args.iter().copied().any(is_field)
    }

    /// Compares 64-bit `operands` by their high words, or by their low words if those are equal.
    #[inline(never)]
    pub fn emit_split_comparison(&mut self, ty: Ty, predicate: IntPredicate, operands: [Id; 2]) -> Result<Id> {
        let (word, boolean, width) = (ty.with_scalar(Ty::I32), ty.with_scalar(Ty::I1), self.get_number(ty, 32)?);
        let (mut low, mut high) = (operands, operands);
        for index in 0..2 {
            let shifted = self.emit_value(Op::ShiftRightLogical, ty, &[operands[index], width])?;
            high[index] = self.emit_value(Op::UConvert, word, &[shifted])?;
            low[index] = self.emit_value(Op::UConvert, word, &[operands[index]])?;
        }
        let choices = [
            self.emit_value(Op::IEqual, boolean, &high)?,
            self.emit_value(INT_COMPARISONS[predicate.to_unsigned() as usize], boolean, &low)?,
            self.emit_value(INT_COMPARISONS[predicate as usize], boolean, &high)?,
        ];
        self.emit_value(Op::Select, boolean, &choices)
    }

    /// Vulkan lets a driver fuse and reassociate any operation that is not decorated.
    fn decorate_contraction(&mut self, result: Id, op: BinOp, flags: Flags) {
        let allows_contraction = match self.session.settings.fp_contract {
            FpContract::Off => false,
            // The math library depends on the rounding of each of its operations.
            FpContract::Fast if !self.session.is_in_math_library(self.symbol) => true,
            _ => flags.contains(Flags::CONTRACT),
        };
        if op.is_float() && !allows_contraction {
            self.decorate(result, Decoration::NoContraction, &[]);
        }
    }

    /// A conversion of `value` from or to a float.
    #[inline(never)]
    pub fn select_shader_conversion(&mut self, inst: &Inst, opcode: Op, value: Id) -> Result<Id> {
        let is_narrow = matches!(opcode, Op::ConvertUToF | Op::ConvertSToF)
            && inst.ty.scalar() == Ty::FLOAT
            && self.is_narrow(inst.args[0]);
        let result = match is_narrow {
            true => self.emit_narrow_conversion(value, self.type_of(inst.args[0]), opcode == Op::ConvertSToF)?,
            false => self.emit_value(opcode, inst.ty, &[value])?,
        };
        // Otherwise drivers cancel a conversion against its inverse, which omits the rounding.
        self.decorate(result, Decoration::NoContraction, &[]);
        Ok(result)
    }

    /// Converts an integer of at most 16 significant bits to `float`, by adding it to the encoding of a float whose ULP
    /// is 1. NVIDIA's instruction for such operands has an eighth of the throughput of an addition.
    fn emit_narrow_conversion(&mut self, mut value: Id, from: Ty, is_signed: bool) -> Result<Id> {
        const BIAS: f32 = (3 << 22) as f32;
        let (word, float) = (from.with_scalar(Ty::I32), from.with_scalar(Ty::FLOAT));
        if from != word {
            value = self.emit_value(if is_signed { Op::SConvert } else { Op::UConvert }, word, &[value])?;
        }
        let operands = [value, self.get_number(word, BIAS.to_bits().into())?];
        let bits = self.emit_value(if is_signed { Op::IAdd } else { Op::BitwiseOr }, word, &operands)?;
        let operands = [self.emit_value(Op::Bitcast, float, &[bits])?, self.get_number(float, BIAS.to_bits().into())?];
        self.emit_value(Op::FSub, float, &operands)
    }
}

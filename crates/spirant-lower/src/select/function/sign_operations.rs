//! `fneg` and `fabs` for `Workarounds::integer_sign_operations`.
//!
//! The float instructions cost nothing on a GPU, but may change a NaN. That matters only if the result reaches
//! something other than arithmetic.

use crate::select::function::FunctionSelector;
use spirant_emit::Id;
use spirant_emit::spirv::Op;
use spirant_ir::{CastOp, Inst, Intrinsic, Op as IrOp, Result, SymbolIndex, Ty};
use spirant_link::Symbol;

/// Whether the bits of an operand, but for its sign, are those of the result.
fn forwards_bits(op: IrOp) -> bool {
    use IrOp::*;
    matches!(op, Phi | Select | Copy | FNeg | ExtractElement | InsertElement | ShuffleVector)
        || matches!(op, Intrinsic { id: self::Intrinsic::FAbs, .. })
}

impl<'s> FunctionSelector<'s, '_> {
    #[inline]
    pub fn needs_integer_sign_operation(&mut self, inst: &Inst) -> bool {
        if !self.session.target.workarounds.integer_sign_operations {
            return false;
        }
        // Mesa 25.0 removes `FAbs` of the constant -0.
        if inst.args[0].is_constant() {
            return true;
        }
        let observed = self.observed_floats.unwrap_or_else(|| self.find_observed_floats());
        self.observed_floats = Some(observed);
        self.body.insts.element_offset(inst).is_none_or(|index| observed[index])
    }

    /// Whether `inst` computes with the values of its float operands, so that all NaNs are alike.
    fn is_arithmetic(&self, inst: &Inst) -> bool {
        match inst.op {
            IrOp::Cast(op) => op != CastOp::Bitcast,
            IrOp::Call { .. } => match self.body.definition(inst.args[0]).map(|callee| callee.op) {
                Some(IrOp::SymbolAddress(SymbolIndex(symbol))) => self.session.is_in_math_library(Symbol(symbol)),
                _ => false,
            },
            op => matches!(op, IrOp::Binary(_) | IrOp::FCmp(_) | IrOp::Intrinsic { .. } | IrOp::Debug(_)),
        }
    }

    #[inline(never)]
    fn find_observed_floats(&self) -> &'s [bool] {
        let insts = self.body.insts;
        let observed = self.arena.alloc_slice_fill_copy(insts.len(), false);
        let mut pending: Vec<_> = insts.iter().filter(|it| !forwards_bits(it.op) && !self.is_arithmetic(it)).collect();
        while let Some(user) = pending.pop() {
            for index in user.args.iter().filter_map(|operand| operand.as_inst()) {
                if forwards_bits(insts[index].op) && !std::mem::replace(&mut observed[index], true) {
                    pending.push(&insts[index]);
                }
            }
        }
        observed
    }

    /// Flips or clears the sign bit of `value`, the operand of `inst`.
    pub fn emit_integer_sign_operation(&mut self, inst: &Inst, value: Id) -> Result<Id> {
        let (int, sign) = (inst.ty.with_scalar(Ty::int(inst.ty.bits())), 1 << (inst.ty.bits() - 1));
        let (op, mask) = if inst.op == IrOp::FNeg { (Op::BitwiseXor, sign) } else { (Op::BitwiseAnd, sign - 1) };
        let operands = [self.emit_value(Op::Bitcast, int, &[value])?, self.get_number(int, mask)?];
        let bits = self.emit_value(op, int, &operands)?;
        self.emit_value(Op::Bitcast, inst.ty, &[bits])
    }
}

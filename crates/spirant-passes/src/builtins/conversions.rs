//! `convert_TYPE_sat_ROUNDING`, and the saturation and rounding of conversion instructions.

use super::expander::{Arg, Expander};
use super::mangling::{Param, parse_type_name};
use super::types::get_matrix_component;
use spirant_grammar::spirv::Op;
use spirant_ir::{Op as IrOp, Result, RoundingMode, SpirvOp, Ty, Value, print};

/// How a conversion treats a value that its result type cannot represent.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Modifiers {
    pub saturated: bool,
    pub rounding: Option<RoundingMode>,
}

impl Modifiers {
    /// Splits `_sat` and a rounding mode off the end of a name.
    pub fn split_suffixes(mut name: &str) -> (&str, Self) {
        let mut modifiers = Self::default();
        while let Some((rest, suffix)) = name.rsplit_once('_') {
            match RoundingMode::from_name(suffix) {
                Some(rounding) => modifiers.rounding = Some(rounding),
                None if suffix == "sat" => modifiers.saturated = true,
                None => break,
            }
            name = rest;
        }
        (name, modifiers)
    }

    /// Appends the conversion `op` with those modifiers that apply to it.
    pub fn build_conversion(self, x: &mut Expander, op: Op, ty: Ty, args: &[Arg]) -> Result<Value> {
        let is_resize = matches!(op, Op::SConvert | Op::UConvert);
        let is_saturating = matches!(op, Op::SatConvertSToU | Op::SatConvertUToS);
        let [arg] = x.expect_args(args)?;
        if arg.ty == ty && (is_resize || op == Op::FConvert) {
            return Ok(arg.value);
        }
        let [from, to] = [arg.ty, ty].map(|ty| get_matrix_component(x.pool, ty).unwrap_or(ty));
        // Only an integer result can have the decoration. A wider float needs none, because nothing overflows it.
        if self.saturated && !to.is_int() && to.bits() <= from.bits() {
            return Err(x.make_result_error(ty, "an integer or a wider float for a saturating conversion"));
        }
        let (_, operands) = x.check_core_operands(op.into(), ty, args)?;
        let saturated = self.saturated && to.is_int() && !is_saturating;
        let rounding = self.rounding.filter(|_| !is_resize && !is_saturating);
        Ok(x.inst(IrOp::Spirv(SpirvOp::Conversion { opcode: op as u8, saturated, rounding }), ty, operands))
    }
}

/// Whether an instruction can have [`Modifiers`].
pub(super) fn is_conversion(op: Op) -> bool {
    (Op::ConvertFToU..=Op::FConvert).contains(&op) || matches!(op, Op::SatConvertSToU | Op::SatConvertUToS)
}

#[derive(Clone, Copy)]
pub(super) struct Conversion {
    to: Ty,
    from_unsigned: bool,
    to_unsigned: bool,
    modifiers: Modifiers,
}

pub(super) fn resolve_name(name: &str, from: Param) -> Option<Conversion> {
    let (to, modifiers) = Modifiers::split_suffixes(name.strip_prefix("convert_")?);
    let to_unsigned = to.starts_with('u');
    Some(Conversion { to: parse_type_name(to.as_bytes())?, from_unsigned: from.is_unsigned(), to_unsigned, modifiers })
}

impl Conversion {
    pub fn expand_call(self, x: &mut Expander, ty: Ty, args: &[Arg]) -> Result<Value> {
        let Self { to, from_unsigned, to_unsigned, mut modifiers } = self;
        if ty != to {
            return Err(x.make_result_error(ty, print::ty(x.pool, to)));
        }
        let from = x.expect_args::<1>(args)?[0].ty;
        let is_always_in_range = from.is_int() && from.bits() < to.bits() && (from_unsigned || !to_unsigned);
        modifiers.saturated &= !is_always_in_range;
        let op = match (from.is_int(), to.is_int()) {
            (false, false) => Op::FConvert,
            (false, true) if to_unsigned => Op::ConvertFToU,
            (false, true) => Op::ConvertFToS,
            (true, false) if from_unsigned => Op::ConvertUToF,
            (true, false) => Op::ConvertSToF,
            _ if modifiers.saturated && from_unsigned && !to_unsigned => Op::SatConvertUToS,
            _ if modifiers.saturated && !from_unsigned && to_unsigned => Op::SatConvertSToU,
            _ if from_unsigned => Op::UConvert,
            _ => Op::SConvert,
        };
        modifiers.build_conversion(x, op, ty, args)
    }
}

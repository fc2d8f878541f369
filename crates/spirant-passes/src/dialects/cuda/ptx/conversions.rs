//! `cvt`.

use super::{Emitter, Mnemonic, OperandType, Source};
use spirant_ir::{CastOp, FloatPredicate, Intrinsic, Result, RoundingMode, Ty, Value, bail};

impl Emitter<'_, '_, '_, '_> {
    /// The source type defaults to the destination's.
    pub(super) fn build_conversion(&mut self, mnemonic: &mut Mnemonic, sources: &[Source]) -> Result<Value> {
        let to = mnemonic.get_type(0)?;
        let from = mnemonic.get_type(1).unwrap_or(to);
        if from.ty.is_vector() || from.ty.is_bool() || to.ty.is_bool() || to.ty.is_vector() && from.ty != Ty::FLOAT {
            return Err(mnemonic.make_unsupported_error());
        }
        if to.ty.is_vector() {
            let ([high, low], mode) = (self.coerce_sources(sources, [from.ty; 2])?, mnemonic.take_directed_rounding());
            let lanes = [low, high].map(|lane| self.resize_float(lane, to.ty.scalar(), mode));
            let vector = self.compose(to.ty, &lanes);
            return Ok(self.clamp_result(mnemonic, vector));
        }
        let mut value = match *sources {
            [source] => self.coerce_wide_source(source, from.ty)?,
            _ => bail!(Invalid, "operand count: expected 1, found {}", sources.len()),
        };
        if from.ty.is_int() {
            return Ok(self.convert_integer(mnemonic, value, from.is_signed, to.ty));
        }
        // `.ftz` applies only to `float`.
        let is_flushed = mnemonic.take_modifier("ftz");
        if is_flushed && from.ty == Ty::FLOAT {
            value = self.flush_subnormal(value);
        }
        if let Some(index) = mnemonic.take_any(&["rni", "rzi", "rpi", "rmi"]) {
            let rounding = [Intrinsic::RoundEven, Intrinsic::Trunc, Intrinsic::Ceil, Intrinsic::Floor][index];
            value = self.build_intrinsic(rounding, &[value]);
        }
        if to.ty.is_int() {
            return Ok(self.convert_to_integer(value, to));
        }
        value = self.resize_float(value, to.ty, mnemonic.take_directed_rounding());
        if is_flushed && to.ty == Ty::FLOAT && from.ty == Ty::DOUBLE {
            value = self.flush_subnormal(value);
        }
        Ok(self.clamp_result(mnemonic, value))
    }

    fn convert_integer(&mut self, mnemonic: &mut Mnemonic, value: Value, is_signed: bool, ty: Ty) -> Value {
        let (cast, constrained) = match is_signed {
            _ if ty.is_int() => return self.resize(value, ty, is_signed),
            true => (CastOp::SiToFp, Intrinsic::ConstrainedSiToFp),
            false => (CastOp::UiToFp, Intrinsic::ConstrainedUiToFp),
        };
        match mnemonic.take_directed_rounding() {
            Some(mode) => self.build_constrained(constrained, ty, &[value], mode),
            None => self.cast(cast, value, ty),
        }
    }

    /// The conversion saturates. A NaN gives 0, or only the highest bit if either type has 64 bits.
    fn convert_to_integer(&mut self, value: Value, to: OperandType) -> Value {
        let id = if to.is_signed { Intrinsic::FpToSiSat } else { Intrinsic::FpToUiSat };
        let result = self.intrinsic(id, to.ty, &[value]);
        if to.ty != Ty::I64 && self.type_of(value) != Ty::DOUBLE {
            return result;
        }
        let is_nan = self.fcmp(FloatPredicate::Uno, value, value);
        let highest_bit = self.pool.bits(to.ty, 1 << (to.ty.bits() - 1));
        self.select(is_nan, highest_bit, result)
    }

    fn resize_float(&mut self, mut value: Value, ty: Ty, mode: Option<RoundingMode>) -> Value {
        let from = self.type_of(value);
        if from == ty || from.bits() < ty.bits() {
            return self.cast(CastOp::FpExt, value, ty);
        } else if from.bits() == ty.bits() {
            value = self.cast(CastOp::FpExt, value, Ty::FLOAT);
        }
        match mode {
            Some(mode) => self.build_constrained(Intrinsic::ConstrainedFpTrunc, ty, &[value], mode),
            None => self.cast(CastOp::FpTrunc, value, ty),
        }
    }
}

//! PTX's instructions as IR. Each handler removes the modifiers that it implements from the mnemonic, and
//! any that is left is an error.

mod collectives;
mod conversions;
mod float;
mod integer;
mod memory;
mod registers;

pub(super) use registers::Registers;

use super::emitter::Emitter;
use spirant_ir::{CastOp, FloatPredicate, IntPredicate, Result, RoundingMode, Ty, Value, bail, error, print};

const ARITHMETIC_NAMES: [&str; 45] = [
    "abs", "add", "addc", "and", "bfe", "bfi", "bfind", "brev", "clz", "cos", "cvt", "div", "dp2a", "dp4a", "ex2",
    "fma", "lg2", "lop3", "mad", "madc", "max", "min", "mov", "mul", "mul24", "neg", "not", "or", "popc", "prmt",
    "rcp", "rsqrt", "sad", "selp", "set", "setp", "shf", "shl", "shr", "sin", "sqrt", "sub", "subc", "tanh", "xor",
];

/// In the order of [`RoundingMode`].
const ROUNDING_MODIFIERS: [&str; 4] = ["rn", "rz", "rp", "rm"];

/// A source operand.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Register(Value),
    /// An integer literal, which has the type that the instruction expects.
    Integer(i64),
}

/// A type suffix.
#[derive(Clone, Copy)]
pub(super) struct OperandType {
    pub ty: Ty,
    pub is_signed: bool,
}

impl OperandType {
    fn parse(suffix: &str) -> Option<Self> {
        let ty = match suffix {
            "pred" => Ty::I1,
            "f16" => Ty::HALF,
            "bf16" => Ty::BFLOAT,
            "f16x2" => Ty::HALF.with_lanes(2),
            "bf16x2" => Ty::BFLOAT.with_lanes(2),
            "f32" => Ty::FLOAT,
            "f64" => Ty::DOUBLE,
            _ => {
                Ty::int(suffix.strip_prefix(['b', 'u', 's'])?.parse().ok().filter(|it| matches!(it, 8 | 16 | 32 | 64))?)
            }
        };
        Some(Self { ty, is_signed: suffix.starts_with('s') })
    }
}

/// The name of an instruction with its suffixes, such as `add.rz.ftz.f32`.
pub(super) struct Mnemonic<'t> {
    text: &'t str,
    pub name: &'t str,
    modifiers: Vec<&'t str>,
    types: Vec<OperandType>,
}

impl<'t> Mnemonic<'t> {
    pub fn parse(text: &'t str) -> Self {
        let mut parts = text.split('.');
        let name = parts.next().unwrap_or_default();
        let types = parts.clone().filter_map(OperandType::parse).collect();
        Self { text, name, types, modifiers: parts.filter(|part| OperandType::parse(part).is_none()).collect() }
    }

    /// Returns the vector of `count` integers that a `mov` packs or unpacks.
    pub fn get_packed_type(&self, count: usize) -> Result<Ty> {
        self.check_modifiers()?;
        match (self.get_type(0)?.ty, count as u32) {
            (ty @ (Ty::I16 | Ty::I32 | Ty::I64), 2) | (ty @ (Ty::I32 | Ty::I64), 4) => {
                Ok(Ty::int(ty.bits() / count as u32).with_lanes(count as u32))
            }
            _ => bail!(Invalid, "mov: expected 2 or 4 elements of at least 8 bits, found {count}"),
        }
    }

    /// Returns how an integer result fills a wider register, which only `ld` and `cvt` may have.
    pub fn get_destination_extension(&self) -> Option<CastOp> {
        let result = self.types.first().filter(|it| matches!(self.name, "ld" | "cvt") && it.ty.is_int())?;
        Some(if result.is_signed { CastOp::SExt } else { CastOp::ZExt })
    }

    pub fn is_arithmetic(&self) -> bool {
        ARITHMETIC_NAMES.contains(&self.name)
    }

    fn get_type(&self, index: usize) -> Result<OperandType> {
        self.types.get(index).copied().ok_or_else(|| self.make_unsupported_error())
    }

    /// Removes a modifier that is one of `candidates`, and returns its index among those.
    fn take_any(&mut self, candidates: &[&str]) -> Option<usize> {
        let position = self.modifiers.iter().position(|modifier| candidates.contains(modifier))?;
        let modifier = self.modifiers.remove(position);
        candidates.iter().position(|&candidate| candidate == modifier)
    }

    fn take_modifier(&mut self, modifier: &str) -> bool {
        self.take_any(&[modifier]).is_some()
    }

    /// Removes the rounding modifier. Returns `None` for the default, which is to nearest even.
    fn take_directed_rounding(&mut self) -> Option<RoundingMode> {
        use RoundingMode::*;
        [None, Some(TowardZero), Some(TowardPositive), Some(TowardNegative)][self.take_any(&ROUNDING_MODIFIERS)?]
    }

    fn check_modifiers(&self) -> Result<()> {
        match self.modifiers.first() {
            Some(modifier) => {
                bail!(Unsupported, "the modifier .{modifier} of the instruction `{}` is unsupported", self.text)
            }
            None => Ok(()),
        }
    }

    pub fn make_unsupported_error(&self) -> spirant_ir::Error {
        error!(Unsupported, "the instruction `{}` is unsupported", self.text.escape_debug())
    }
}

impl Emitter<'_, '_, '_, '_> {
    /// Builds an arithmetic instruction, and returns the value of its destination.
    pub(super) fn build_instruction(&mut self, text: &str, sources: &[Source]) -> Result<Value> {
        let mut mnemonic = Mnemonic::parse(text);
        if !mnemonic.is_arithmetic() {
            return Err(mnemonic.make_unsupported_error());
        }
        let operand_type @ OperandType { ty, .. } = mnemonic.get_type(0)?;
        let result = match mnemonic.name {
            "mov" => self.coerce_sources(sources, [ty])?[0],
            "selp" => self.coerce_sources(sources, [ty, ty, Ty::I1]).map(|[a, b, is_a]| self.select(is_a, a, b))?,
            "setp" if !ty.is_vector() => self.build_comparison(&mut mnemonic, operand_type, sources)?,
            "set" => self.build_set(&mut mnemonic, sources)?,
            "cvt" => self.build_conversion(&mut mnemonic, sources)?,
            _ if ty.is_float() => self.build_float_instruction(&mut mnemonic, ty, sources)?,
            _ => self.build_integer_instruction(&mut mnemonic, operand_type, sources)?,
        };
        mnemonic.check_modifiers().map(|()| result)
    }

    /// A register is untyped, so it may be read as any type of its size.
    pub(super) fn coerce_source(&mut self, source: Source, ty: Ty) -> Result<Value> {
        let actual = match source {
            Source::Integer(number) if ty.is_int() && !ty.is_vector() => return Ok(self.int(ty, number)),
            Source::Register(value) if let Some(value) = self.reinterpret(value, ty) => return Ok(value),
            Source::Register(value) => print::ty(self.pool, self.type_of(value)).to_string(),
            Source::Integer(number) => format!("the integer {number}"),
        };
        bail!(Invalid, "operand: expected {}, found {actual}", print::ty(self.pool, ty))
    }

    /// `st` and `cvt` may read the low bits of a wider register.
    fn coerce_wide_source(&mut self, source: Source, ty: Ty) -> Result<Value> {
        let is_integer = |ty: Ty| ty.is_int() && !ty.is_vector();
        match source {
            Source::Register(value)
                if let from = self.type_of(value)
                    && is_integer(from)
                    && is_integer(ty)
                    && from.bits() > ty.bits() =>
            {
                Ok(self.cast(CastOp::Trunc, value, ty))
            }
            _ => self.coerce_source(source, ty),
        }
    }

    fn coerce_sources<const N: usize>(&mut self, sources: &[Source], types: [Ty; N]) -> Result<[Value; N]> {
        if sources.len() != N {
            bail!(Invalid, "operand count: expected {N}, found {}", sources.len());
        }
        let values = sources.iter().zip(types).map(|(&source, ty)| self.coerce_source(source, ty));
        values.collect::<Result<Vec<_>>>().map(|values| std::array::from_fn(|index| values[index]))
    }

    /// For each lane of the sources, the result has 1.0 or all ones where the comparison holds.
    fn build_set(&mut self, mnemonic: &mut Mnemonic, sources: &[Source]) -> Result<Value> {
        let (ty, operands) = (mnemonic.get_type(0)?.ty, mnemonic.get_type(1)?);
        let holds = self.build_comparison(mnemonic, operands, sources)?;
        match (ty.is_float(), operands.ty.is_vector()) {
            (true, _) if ty.lanes() == operands.ty.lanes() => {
                let [one, zero] = [1.0, 0.0].map(|number| self.make_float(ty, number));
                Ok(self.select(holds, one, zero))
            }
            (false, true) if ty == Ty::I32 => {
                let lanes = self.cast(CastOp::SExt, holds, Ty::I16.with_lanes(2));
                Ok(self.cast(CastOp::Bitcast, lanes, ty))
            }
            (false, false) => Ok(self.resize(holds, ty, true)),
            _ => Err(mnemonic.make_unsupported_error()),
        }
    }

    fn build_comparison(
        &mut self,
        mnemonic: &mut Mnemonic,
        operands: OperandType,
        sources: &[Source],
    ) -> Result<Value> {
        const NAMES: [&str; 14] =
            ["eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"];
        let [a, b] = self.coerce_sources(sources, [operands.ty; 2])?;
        let index = mnemonic.take_any(&NAMES).ok_or_else(|| mnemonic.make_unsupported_error())?;
        if operands.ty.is_float() {
            use FloatPredicate::*;
            return Ok(self.fcmp([Oeq, One, Olt, Ole, Ogt, Oge, Ueq, Une, Ult, Ule, Ugt, Uge, Ord, Uno][index], a, b));
        }
        use IntPredicate::*;
        let predicates = if operands.is_signed { [Eq, Ne, Slt, Sle, Sgt, Sge] } else { [Eq, Ne, Ult, Ule, Ugt, Uge] };
        Ok(self.icmp(*predicates.get(index).ok_or_else(|| mnemonic.make_unsupported_error())?, a, b))
    }
}

//! Builtins that reduce a vector to a scalar: `any`, `all` and the dot products.

use super::expander::{Arg, Expander};
use super::mangling::Param;
use super::types::TypeSet;
use spirant_grammar::spirv::{Op, PackedVectorFormat};
use spirant_ir::{CastOp, IntPredicate, Intrinsic, Result, Ty, Value};

#[derive(Clone, Copy)]
pub(super) enum Reduction {
    /// `OpAny` or `OpAll` of the sign bits.
    SignBits(Op),
    FloatDot,
    IntegerDot(IntegerDot),
}

#[derive(Clone, Copy)]
pub(super) struct IntegerDot {
    is_signed: [bool; 2],
    /// Whether each vector is four bytes in an `i32`.
    is_packed: bool,
    has_accumulator: bool,
}

pub(super) fn resolve_name(name: &str, first: Param, second: Param) -> Option<Reduction> {
    let suffix = match name {
        "any" => return Some(Reduction::SignBits(Op::Any)),
        "all" => return Some(Reduction::SignBits(Op::All)),
        "dot" if first.numeric_type()?.is_float() => return Some(Reduction::FloatDot),
        _ => name.strip_prefix("dot")?,
    };
    let format = suffix.strip_prefix("_acc_sat").unwrap_or(suffix);
    let is_signed = match format {
        "" => [!first.is_unsigned(), !second.is_unsigned()],
        "_4x8packed_uu_uint" => [false, false],
        "_4x8packed_ss_int" => [true, true],
        "_4x8packed_us_int" => [false, true],
        "_4x8packed_su_int" => [true, false],
        _ => return None,
    };
    Some(Reduction::IntegerDot(IntegerDot {
        is_signed,
        is_packed: !format.is_empty(),
        has_accumulator: format != suffix,
    }))
}

impl Reduction {
    pub fn expand_call(self, x: &mut Expander, ty: Ty, args: &[Arg]) -> Result<Value> {
        match self {
            Self::SignBits(op) => {
                let [arg] = x.expect_args(args)?;
                x.check_type(arg, TypeSet::INTS)?;
                x.check_result_type(ty, TypeSet::INTS.union(TypeSet::BOOLS).to_scalars())?;
                let is_negative = x.icmp_imm(IntPredicate::Slt, arg.value, 0);
                match arg.ty.is_vector() {
                    true => x.build_core(op, ty, &[x.derive_arg(arg, is_negative)]),
                    false => Ok(x.resize(is_negative, ty, false)),
                }
            }
            Self::FloatDot if args.first().is_some_and(|first| first.ty.is_vector()) => x.build_core(Op::Dot, ty, args),
            Self::FloatDot => x.build_core(Op::FMul, ty, args),
            Self::IntegerDot(dot) => dot.expand_call(x, args),
        }
    }
}

impl IntegerDot {
    fn expand_call(self, x: &mut Expander, mut args: &[Arg]) -> Result<Value> {
        let vectors: [Arg; 2] = x.take_args(&mut args)?;
        if args.len() != usize::from(self.has_accumulator) {
            return Err(x.make_count_error(args, self.has_accumulator.into()));
        }
        let types = if self.is_packed {
            TypeSet::INT32S.to_scalars()
        } else {
            TypeSet::INT8S.union(TypeSet::INT16S).to_vectors()
        };
        x.check_type(vectors[0], types)?;
        x.check_exact_type(vectors[1], vectors[0].ty)?;
        if x.target.legality.integer_dot_product {
            return self.build_instruction(x, vectors, args);
        }
        let sum = self.build_sum_of_products(x, vectors);
        let Some(&accumulator) = args.first() else { return Ok(sum) };
        x.check_exact_type(accumulator, Ty::I32)?;
        let add = if self.is_signed == [false; 2] { Intrinsic::UAddSat } else { Intrinsic::SAddSat };
        Ok(x.intrinsic(add, Ty::I32, &[sum, accumulator.value]))
    }

    fn build_instruction(self, x: &mut Expander, [first, second]: [Arg; 2], accumulator: &[Arg]) -> Result<Value> {
        let (ops, vectors) = match self.is_signed {
            [true, true] => ([Op::SDot, Op::SDotAccSat], [first, second]),
            [false, false] => ([Op::UDot, Op::UDotAccSat], [first, second]),
            [true, false] => ([Op::SUDot, Op::SUDotAccSat], [first, second]),
            [false, true] => ([Op::SUDot, Op::SUDotAccSat], [second, first]),
        };
        let format = self.is_packed.then(|| x.make_int32(PackedVectorFormat::PackedVectorFormat4x8Bit as u32));
        let operands = x.concat_args(x.concat_args(&vectors, accumulator), format.as_slice());
        x.build_core(ops[usize::from(self.has_accumulator)], Ty::I32, operands)
    }

    fn build_sum_of_products(self, x: &mut Expander, vectors: [Arg; 2]) -> Value {
        let narrow_type = if self.is_packed { Ty::I8.with_lanes(4) } else { vectors[0].ty };
        let [first, second] = [0, 1].map(|index| {
            let vector = x.cast(CastOp::Bitcast, vectors[index].value, narrow_type);
            x.resize(vector, narrow_type.with_scalar(Ty::I32), self.is_signed[index])
        });
        let products = x.mul(first, second);
        (1..narrow_type.lanes()).fold(x.extract(products, 0), |sum, lane| {
            let product = x.extract(products, lane);
            x.add(sum, product)
        })
    }
}

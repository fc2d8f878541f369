//! The operators of reductions and scans.

use spirant_grammar::spirv::Op as CoreOp;
use spirant_ir::{BinOp, Builder, Intrinsic, Op, Ty, Value};

/// An associative and commutative operator.
#[derive(Clone, Copy)]
pub(super) struct Collective {
    /// The instruction that applies it across a subgroup.
    pub opcode: CoreOp,
    /// The operation that applies it to two values.
    operation: Op,
    identity: Identity,
}

#[derive(Clone, Copy)]
enum Identity {
    Integer(i64),
    SignedMin,
    SignedMax,
    Float(f32),
}

/// Returns the operator of a uniform or non-uniform reduction or scan.
pub(super) fn find_collective(op: CoreOp) -> Option<Collective> {
    use {BinOp::*, CoreOp::*, Identity::*};
    macro_rules! table {
        ($($uniform:ident | $opcode:ident => $operation:expr, $identity:expr;)*) => {
            match op {
                $($uniform | $opcode => Some(Collective { opcode: $opcode, operation: $operation, identity: $identity }),)*
                _ => None,
            }
        };
    }
    table! {
        GroupIAdd | GroupNonUniformIAdd => Op::Binary(Add), Integer(0);
        GroupFAdd | GroupNonUniformFAdd => Op::Binary(BinOp::FAdd), Float(0.0);
        GroupIMulKHR | GroupNonUniformIMul => Op::Binary(Mul), Integer(1);
        GroupFMulKHR | GroupNonUniformFMul => Op::Binary(BinOp::FMul), Float(1.0);
        GroupSMin | GroupNonUniformSMin => Op::intrinsic(Intrinsic::SMin), SignedMax;
        GroupUMin | GroupNonUniformUMin => Op::intrinsic(Intrinsic::UMin), Integer(-1);
        GroupFMin | GroupNonUniformFMin => Op::intrinsic(Intrinsic::MinNum), Float(f32::INFINITY);
        GroupSMax | GroupNonUniformSMax => Op::intrinsic(Intrinsic::SMax), SignedMin;
        GroupUMax | GroupNonUniformUMax => Op::intrinsic(Intrinsic::UMax), Integer(0);
        GroupFMax | GroupNonUniformFMax => Op::intrinsic(Intrinsic::MaxNum), Float(f32::NEG_INFINITY);
        GroupBitwiseAndKHR | GroupNonUniformBitwiseAnd => Op::Binary(And), Integer(-1);
        GroupBitwiseOrKHR | GroupNonUniformBitwiseOr => Op::Binary(Or), Integer(0);
        GroupBitwiseXorKHR | GroupNonUniformBitwiseXor => Op::Binary(Xor), Integer(0);
        GroupLogicalAndKHR | GroupNonUniformLogicalAnd => Op::Binary(And), Integer(-1);
        GroupLogicalOrKHR | GroupNonUniformLogicalOr => Op::Binary(Or), Integer(0);
        GroupLogicalXorKHR | GroupNonUniformLogicalXor => Op::Binary(Xor), Integer(0);
    }
}

impl Collective {
    pub fn combine_values(self, b: &mut Builder, first: Value, second: Value) -> Value {
        b.inst(self.operation, b.type_of(first), &[first, second])
    }

    /// Returns the identity element of the scalar type `ty`.
    pub fn get_identity(self, b: &mut Builder, ty: Ty) -> Value {
        match (self.identity, ty) {
            (Identity::Integer(number), _) => b.int(ty, number),
            (Identity::SignedMin, _) => b.int(ty, i64::MIN >> (64 - ty.bits())),
            (Identity::SignedMax, _) => b.int(ty, i64::MAX >> (64 - ty.bits())),
            (Identity::Float(number), Ty::HALF) => b.pool.bits(ty, half::f16::from_f32(number).to_bits().into()),
            (Identity::Float(number), Ty::FLOAT) => b.pool.bits(ty, number.to_bits().into()),
            (Identity::Float(number), _) => b.pool.bits(ty, f64::from(number).to_bits()),
        }
    }
}

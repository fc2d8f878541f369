//! The core instructions for the operations of the IR.

use spirant_emit::spirv::Op;
use spirant_ir::{BinOp, FloatPredicate, IntPredicate};

/// Maps the intrinsic `$id` to a variant of the enum `$set`, by rows of the form `Intrinsic | Intrinsic = Variant,`.
macro_rules! map_intrinsics {
    ($id:expr, $set:ident; $($($intrinsic:ident)|+ = $op:ident,)*) => {
        match $id {
            $($(spirant_ir::Intrinsic::$intrinsic)|+ => Some($set::$op),)*
            _ => None,
        }
    };
}
pub(crate) use map_intrinsics;

/// In the order of [`BinOp`]. LLVM's remainders have the sign of the dividend, as `OpSRem` and `OpFRem` do.
const BINARY: [Op; BinOp::ALL.len()] = {
    use Op::*;
    [
        IAdd,
        ISub,
        IMul,
        UDiv,
        SDiv,
        UMod,
        SRem,
        ShiftLeftLogical,
        ShiftRightLogical,
        ShiftRightArithmetic,
        BitwiseAnd,
        BitwiseOr,
        BitwiseXor,
        FAdd,
        FSub,
        FMul,
        FDiv,
        FRem,
    ]
};

/// In the order of [`IntPredicate`].
pub const INT_COMPARISONS: [Op; IntPredicate::ALL.len()] = {
    use Op::*;
    [
        IEqual,
        INotEqual,
        UGreaterThan,
        UGreaterThanEqual,
        ULessThan,
        ULessThanEqual,
        SGreaterThan,
        SGreaterThanEqual,
        SLessThan,
        SLessThanEqual,
    ]
};

/// In the order of [`FloatPredicate`], without `false` and `true`.
pub const FLOAT_COMPARISONS: [Op; FloatPredicate::ALL.len() - 2] = {
    use Op::*;
    [
        FOrdEqual,
        FOrdGreaterThan,
        FOrdGreaterThanEqual,
        FOrdLessThan,
        FOrdLessThanEqual,
        FOrdNotEqual,
        Ordered,
        Unordered,
        FUnordEqual,
        FUnordGreaterThan,
        FUnordGreaterThanEqual,
        FUnordLessThan,
        FUnordLessThanEqual,
        FUnordNotEqual,
    ]
};

pub fn get_binary_opcode(op: BinOp) -> Op {
    BINARY[op as usize]
}

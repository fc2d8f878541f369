//! The intrinsic calls that instruction selection accepts without expansion.

use super::Call;
use crate::{Environment, PassContext};
use spirant_ir::{Flags, Intrinsic, Pool, Ty, TyKind, Value};

/// Whether the lanes are integers of a width that SPIR-V has.
pub(super) fn is_native_int(ty: Ty) -> bool {
    ty.is_int() && matches!(ty.bits(), 8 | 16 | 32 | 64)
}

/// Whether the lanes are floats that OpenCL.std takes.
pub(super) fn is_native_float(ty: Ty) -> bool {
    matches!(ty.kind(), TyKind::Half | TyKind::Float | TyKind::Double)
}

/// Whether `call` maps to at most one instruction.
pub(super) fn is_legal(call: &Call, type_of: impl Fn(Value) -> Ty, pool: &Pool, context: &PassContext) -> bool {
    use Intrinsic::*;
    let (ty, args, target) = (call.ty, call.args, context.target);
    if target.environment == crate::Environment::Vulkan
        && let Some(is_legal) = super::vulkan::get_legality(call, context)
    {
        return is_legal;
    }
    match call.id {
        Abs | SMax | SMin | UMax | UMin | CtPop | Ctlz | Cttz | SAddSat | UAddSat | SSubSat | USubSat | SMulHigh
        | UMulHigh => is_native_int(ty),
        BitReverse => is_native_int(ty) && target.legality.bit_reverse,
        CopySign if ty.kind() == TyKind::Half && target.workarounds.expand_half_copysign => false,
        FMulAdd if !context.allows_contraction => false,
        Sqrt | FAbs | CopySign | Fma | FMulAdd | Floor | Ceil | Trunc | Rint | NearbyInt | Round | RoundEven | Sin
        | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | SinPi | CosPi | Exp | Exp2 | Exp10 | Log
        | Log2 | Log10 | Pow | ArithmeticFence => is_native_float(ty),
        Ldexp | Powi => is_native_float(ty) && type_of(args[1]) == ty.with_scalar(Ty::I32),
        // OpenCL's fmin and fmax do not order the two zeros.
        MinNum | MaxNum => {
            let is_nonzero = |&arg: &Value| pool.as_uniform_bits(arg).is_some_and(|bits| bits << (65 - ty.bits()) != 0);
            is_native_float(ty) && (call.flags.contains(Flags::NSZ) || args.iter().any(is_nonzero))
        }
        // SPIR-V has no copy of a constant size of zero, and takes a size as signed if its top bit is set.
        Memcpy | MemcpyInline if target.environment == Environment::OpenCl => {
            let size = type_of(args[2]);
            size == Ty::int(pool.layout().pointer_bits(0))
                && (!args[2].is_constant() || pool.as_signed(args[2]).is_some_and(|bytes| bytes > 0))
        }
        Expect | ExpectWithProbability => (is_native_int(ty) || ty == Ty::I1) && target.legality.expect,
        Trap | UbsanTrap => true,
        StackSave | StackRestore => target.legality.variable_length_arrays,
        // Selection drops these; they are too common to justify a copy of the body.
        Assume | LifetimeStart | LifetimeEnd | NoAliasScopeDecl => true,
        _ => false,
    }
}

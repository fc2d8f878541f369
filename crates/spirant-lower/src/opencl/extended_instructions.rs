//! The instructions of `OpenCL.std` that translate an intrinsic exactly.

use crate::select::opcodes::map_intrinsics;
use spirant_emit::spirv::OpenclStd100Op;
use spirant_ir::Intrinsic;

/// The instruction of `OpenCL.std` that does an intrinsic.
pub fn find_opencl_instruction(id: Intrinsic) -> Option<OpenclStd100Op> {
    map_intrinsics! { id, OpenclStd100Op;
        Abs = s_abs, SMax = s_max, SMin = s_min, UMax = u_max, UMin = u_min,
        CtPop = popcount, Ctlz = clz, Cttz = ctz,
        SAddSat = s_add_sat, UAddSat = u_add_sat, SSubSat = s_sub_sat, USubSat = u_sub_sat, SMulHigh = s_mul_hi,
        UMulHigh = u_mul_hi, Sqrt = sqrt, FAbs = fabs, CopySign = copysign, Floor = floor, Ceil = ceil, Trunc = trunc,
        Rint | NearbyInt | RoundEven = rint, Round = round, MinNum = fmin, MaxNum = fmax, Ldexp = ldexp,
        Sin = sin, Cos = cos, Tan = tan, Asin = asin, Acos = acos, Atan = atan, Atan2 = atan2, Sinh = sinh,
        Cosh = cosh, Tanh = tanh, SinPi = sinpi, CosPi = cospi, Exp = exp, Exp2 = exp2, Exp10 = exp10, Log = log,
        Log2 = log2, Log10 = log10, Pow = pow, Powi = pown,
        // Not `mad`, which may have any precision.
        Fma | FMulAdd = fma,
    }
}

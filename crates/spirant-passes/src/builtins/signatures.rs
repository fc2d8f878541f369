//! The operand and result types of instructions, which the grammar does not record.
//!
//! Every `OpenCL.std` instruction has a signature. A core instruction that has one is callable as `__spirv_Name`.

use super::types::Constraint::*;
use super::types::{Constraint, Pointee, Signature, TypeSet};
use spirant_grammar::Kind;
use spirant_grammar::spirv::{Op, OpenclStd100Op as OpenClOp};
use spirant_ir::{PointerStorage as Storage, Ty};

/// `signature!(types of T; operands => result)`
macro_rules! signature {
    ($types:expr; $($param:expr),* => $result:expr) => {
        const { &Signature { types: $types, result: $result, params: &[$($param),*] } }
    };
}

/// A 2D block access: the block's dimensions, pointers, the region's dimensions, a coordinate and an optional pointer.
macro_rules! block_io {
    ($($first:expr),+; $($last:expr)?) => {
        signature!(ANY; ConstantInt32, ConstantInt32, ConstantInt32, ConstantInt32, $($first,)+ INT, INT, INT, AnyOf(INTS.with_lanes(&[2])) $(, $last)? => Void)
    };
}

const ANY: TypeSet = TypeSet::ANY;
const BOOLS: TypeSet = TypeSet::BOOLS;
const INTS: TypeSet = TypeSet::INTS;
const FLOATS: TypeSet = TypeSet::FLOATS;
const NUMBERS: TypeSet = TypeSet::NUMBERS;
const VALUES: TypeSet = TypeSet::VALUES;
const INT_OPERANDS: TypeSet = INTS.with_matrices();
const CONVERTIBLE_FLOATS: TypeSet = FLOATS.union(TypeSet::BFLOATS).with_matrices();
const MATRICES: TypeSet = ANY.to_matrices();
const GEOMETRIC_VECTORS: TypeSet = FLOATS.with_lanes(&[0, 2, 3, 4]);
const SHUFFLE_VECTORS: TypeSet = NUMBERS.with_lanes(&[2, 4, 8, 16]);
const ATOMIC_INTS: TypeSet = INTS.to_scalars();
const ATOMIC_FLOATS: TypeSet = FLOATS.union(TypeSet::BFLOATS).to_scalars();
const ATOMIC_VALUES: TypeSet = ATOMIC_INTS.union(ATOMIC_FLOATS);
const TEXELS: TypeSet = NUMBERS.with_lanes(&[0, 2, 3, 4]);

const INT: Constraint = AnyOf(INTS.to_scalars());
const I32: Constraint = AnyOf(TypeSet::INT32S.to_scalars());
const BALLOT: Constraint = AnyOf(TypeSet::INT32S.with_lanes(&[4]));
const OPERATION: Constraint = Enumerant(Kind::GroupOperation);
const ROUNDING: Constraint = Enumerant(Kind::FPRoundingMode);
const OUT: Constraint = Pointer(Pointee::T, Storage::Writable);
const OUT_INT32S: Constraint = Pointer(Pointee::Int32s, Storage::Writable);
const IN_HALVES: Constraint = Pointer(Pointee::Fixed(Ty::HALF), Storage::Any);
const OUT_HALVES: Constraint = Pointer(Pointee::Fixed(Ty::HALF), Storage::Writable);
const FLAG: Constraint = Pointer(Pointee::Fixed(Ty::I32), Storage::Writable);
const BYTES: Constraint = Pointer(Pointee::Fixed(Ty::I8), Storage::Any);
const GENERIC_BYTES: Constraint = Pointer(Pointee::Fixed(Ty::I8), Storage::Generic);
const GLOBAL_BYTES: Constraint = Pointer(Pointee::Fixed(Ty::I8), Storage::Global);
const PRIVATE_BYTES: Constraint = Pointer(Pointee::Fixed(Ty::I8), Storage::Private);
const IMAGE: Constraint = Handle("spirv.Image");
const COORDINATE: Constraint = AnyOf(TypeSet::INT32S.union(TypeSet::SINGLES).with_lanes(&[0, 2, 3, 4]));
const PIXEL: Constraint = AnyOf(TypeSet::INT32S.with_lanes(&[2]));
const EVENT: Constraint = Handle("spirv.Event");
const DEVICE_EVENT: Constraint = Handle("spirv.DeviceEvent");
const DEVICE_EVENTS: Constraint = Pointer(Pointee::Handle("spirv.DeviceEvent"), Storage::Any);
const QUEUE: Constraint = Handle("spirv.Queue");
const PIPE: Constraint = Handle("spirv.Pipe");
const RESERVE_ID: Constraint = Handle("spirv.ReserveId");

/// Returns the signature of an `OpenCL.std` instruction. That of `printf` omits the variadic operands.
#[inline]
pub(super) fn get_opencl_signature(op: OpenClOp) -> &'static Signature {
    use OpenClOp::*;
    match op {
        atan2 | atan2pi | copysign | fdim | fmax | fmin | fmod | hypot | maxmag | minmag | nextafter | pow | powr
        | remainder | half_divide | half_powr | native_divide | native_powr | fmax_common | fmin_common | step => {
            signature!(FLOATS; T, T => T)
        }
        fma | mad | fclamp | mix | smoothstep => signature!(FLOATS; T, T, T => T),
        fract | modf | sincos => signature!(FLOATS; T, OUT => T),
        frexp | lgamma_r => signature!(FLOATS; T, OUT_INT32S => T),
        remquo => signature!(FLOATS; T, T, OUT_INT32S => T),
        ilogb => signature!(FLOATS; T => Int32s),
        ldexp | pown | rootn => signature!(FLOATS; T, Int32s => T),
        nan => signature!(FLOATS; Ints => T),
        cross => signature!(FLOATS.with_lanes(&[3, 4]); T, T => T),
        distance | fast_distance => signature!(GEOMETRIC_VECTORS; T, T => Lane),
        length | fast_length => signature!(GEOMETRIC_VECTORS; T => Lane),
        normalize | fast_normalize => signature!(GEOMETRIC_VECTORS; T => T),
        s_abs | u_abs | clz | ctz | popcount => signature!(INTS; T => T),
        s_abs_diff | u_abs_diff | s_add_sat | u_add_sat | s_hadd | u_hadd | s_rhadd | u_rhadd | s_max | u_max
        | s_min | u_min | s_mul_hi | u_mul_hi | rotate | s_sub_sat | u_sub_sat => signature!(INTS; T, T => T),
        s_clamp | u_clamp | s_mad_hi | u_mad_hi | s_mad_sat | u_mad_sat => signature!(INTS; T, T, T => T),
        s_mul24 | u_mul24 => signature!(TypeSet::INT32S; T, T => T),
        s_mad24 | u_mad24 => signature!(TypeSet::INT32S; T, T, T => T),
        s_upsample | u_upsample => {
            signature!(TypeSet::INT16S.union(TypeSet::INT32S).union(TypeSet::INT64S); HalfWidthInts, HalfWidthInts => T)
        }
        bitselect => signature!(NUMBERS; T, T, T => T),
        select => signature!(NUMBERS; T, T, Ints => T),
        shuffle => signature!(SHUFFLE_VECTORS; SameScalar(SHUFFLE_VECTORS), Ints => T),
        shuffle2 => signature!(SHUFFLE_VECTORS; SameScalar(SHUFFLE_VECTORS), Previous, Ints => T),
        vloadn => signature!(NUMBERS.to_vectors(); Size, Pointer(Pointee::Lane, Storage::Any), LaneCount => T),
        vstoren => signature!(NUMBERS.to_vectors(); T, Size, Pointer(Pointee::Lane, Storage::Writable) => Void),
        vload_half => signature!(TypeSet::SINGLES.to_scalars(); Size, IN_HALVES => T),
        vload_halfn | vloada_halfn => signature!(TypeSet::SINGLES.to_vectors(); Size, IN_HALVES, LaneCount => T),
        vstore_half => signature!(TypeSet::WIDE_FLOATS.to_scalars(); T, Size, OUT_HALVES => Void),
        vstore_half_r => signature!(TypeSet::WIDE_FLOATS.to_scalars(); T, Size, OUT_HALVES, ROUNDING => Void),
        vstore_halfn | vstorea_halfn => signature!(TypeSet::WIDE_FLOATS.to_vectors(); T, Size, OUT_HALVES => Void),
        vstore_halfn_r | vstorea_halfn_r => {
            signature!(TypeSet::WIDE_FLOATS.to_vectors(); T, Size, OUT_HALVES, ROUNDING => Void)
        }
        prefetch => signature!(ANY; Pointer(Pointee::Mangled, Storage::Global), Size => Void),
        printf => signature!(ANY; BYTES => I32),
        _ => signature!(FLOATS; T => T),
    }
}

/// Returns the signature of a core instruction.
pub(super) fn get_core_signature(op: Op) -> Option<&'static Signature> {
    get_arithmetic_signature(op)
        .or_else(|| get_memory_signature(op))
        .or_else(|| get_group_signature(op))
        .or_else(|| get_handle_signature(op))
}

fn get_arithmetic_signature(op: Op) -> Option<&'static Signature> {
    use Op::*;
    Some(match op {
        ConvertFToU | ConvertFToS => signature!(INT_OPERANDS; SameLanes(CONVERTIBLE_FLOATS) => T),
        ConvertSToF | ConvertUToF => signature!(CONVERTIBLE_FLOATS; SameLanes(INT_OPERANDS) => T),
        UConvert | SConvert => signature!(INT_OPERANDS; SameLanes(INT_OPERANDS) => T),
        FConvert => signature!(CONVERTIBLE_FLOATS; SameLanes(CONVERTIBLE_FLOATS) => T),
        SatConvertSToU | SatConvertUToS | BitCount => signature!(INTS; SameLanes(INTS) => T),
        ConvertFToBF16INTEL => signature!(TypeSet::INT16S; SameLanes(TypeSet::SINGLES) => T),
        ConvertBF16ToFINTEL => signature!(TypeSet::SINGLES; SameLanes(TypeSet::INT16S) => T),
        RoundFToTF32INTEL => signature!(TypeSet::SINGLES.with_matrices(); T => T),
        SNegate => signature!(INT_OPERANDS; T => T),
        FNegate => signature!(FLOATS.with_matrices(); T => T),
        IAdd | ISub | IMul | UDiv | SDiv => signature!(INT_OPERANDS; T, T => T),
        FAdd | FSub | FMul | FDiv => signature!(FLOATS.with_matrices(); T, T => T),
        UMod | SRem | SMod | BitwiseOr | BitwiseXor | BitwiseAnd => signature!(INTS; T, T => T),
        FRem | FMod => signature!(FLOATS; T, T => T),
        FmaKHR => signature!(FLOATS; T, T, T => T),
        VectorTimesScalar => signature!(FLOATS.to_vectors(); T, Lane => T),
        MatrixTimesScalar => signature!(MATRICES; T, Lane => T),
        Dot => signature!(FLOATS.union(TypeSet::BFLOATS).to_vectors(); T, T => Lane),
        SDot | UDot | SUDot => signature!(INTS; T, T => INT),
        SDotAccSat | UDotAccSat | SUDotAccSat => signature!(INTS.to_scalars(); AnyOf(INTS), Previous, T => T),
        IAddCarry | ISubBorrow | UMulExtended | SMulExtended => signature!(INTS; T, T => Pair),
        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => signature!(INTS; T, SameLanes(INTS) => T),
        Not | BitReverse => signature!(INTS; T => T),
        BitwiseFunctionINTEL => signature!(INTS; T, T, T, ConstantInt32 => T),
        SubgroupMatrixMultiplyAccumulateINTEL => {
            signature!(NUMBERS; ConstantInt32, AnyOf(NUMBERS), AnyOf(NUMBERS), AnyOf(NUMBERS) => T)
        }
        BitFieldInsert => signature!(INTS; T, T, INT, INT => T),
        BitFieldSExtract | BitFieldUExtract => signature!(INTS; T, INT, INT => T),
        Any | All => signature!(BOOLS.to_vectors(); T => Bool),
        IsNan | IsInf | IsFinite | IsNormal | SignBitSet => signature!(FLOATS; T => Bools),
        Ordered
        | Unordered
        | FOrdEqual
        | FUnordEqual
        | FOrdNotEqual
        | FUnordNotEqual
        | FOrdLessThan
        | FUnordLessThan
        | FOrdGreaterThan
        | FUnordGreaterThan
        | FOrdLessThanEqual
        | FUnordLessThanEqual
        | FOrdGreaterThanEqual
        | FUnordGreaterThanEqual => signature!(FLOATS; T, T => Bools),
        IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual | ULessThan
        | SLessThan | ULessThanEqual | SLessThanEqual => signature!(INTS; T, T => Bools),
        LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd => signature!(BOOLS; T, T => T),
        LogicalNot => signature!(BOOLS; T => T),
        Select => signature!(VALUES; Bools, T, T => T),
        CooperativeMatrixMulAddKHR => signature!(MATRICES; AnyOf(MATRICES), AnyOf(MATRICES), T => T),
        _ => return None,
    })
}

fn get_memory_signature(op: Op) -> Option<&'static Signature> {
    use Op::*;
    const ELEMENTS: Constraint = Pointer(Pointee::Mangled, Storage::Writable);
    Some(match op {
        Load => signature!(NUMBERS; Pointer(Pointee::T, Storage::Any) => T),
        Store => signature!(NUMBERS; OUT, T => Void),
        PtrEqual | PtrNotEqual => signature!(ANY; AnyOf(ANY), Previous => Bool),
        PtrDiff => signature!(ANY; AnyOf(ANY), Previous => INT),
        SizeOf => signature!(ANY; Pointer(Pointee::Mangled, Storage::Any) => I32),
        GenericPtrMemSemantics => signature!(ANY; GENERIC_BYTES => I32),
        GenericCastToPtrExplicit => signature!(ANY; GENERIC_BYTES, Enumerant(Kind::StorageClass) => BYTES),
        AtomicLoad => signature!(ATOMIC_VALUES; OUT, Scope, Semantics => T),
        AtomicStore => signature!(ATOMIC_VALUES; OUT, Scope, Semantics, T => Void),
        AtomicExchange => signature!(ATOMIC_VALUES; OUT, Scope, Semantics, T => T),
        AtomicCompareExchange => signature!(ATOMIC_INTS; OUT, Scope, Semantics, Semantics, T, T => T),
        AtomicIIncrement | AtomicIDecrement => signature!(ATOMIC_INTS; OUT, Scope, Semantics => T),
        AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin | AtomicSMax | AtomicUMax | AtomicAnd | AtomicOr
        | AtomicXor => signature!(ATOMIC_INTS; OUT, Scope, Semantics, T => T),
        AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => signature!(ATOMIC_FLOATS; OUT, Scope, Semantics, T => T),
        AtomicFlagTestAndSet => signature!(ANY; FLAG, Scope, Semantics => Bool),
        AtomicFlagClear => signature!(ANY; FLAG, Scope, Semantics => Void),
        ControlBarrier | ControlBarrierArriveINTEL | ControlBarrierWaitINTEL => {
            signature!(ANY; Scope, Scope, Semantics => Void)
        }
        MemoryBarrier => signature!(ANY; Scope, Semantics => Void),
        GroupAsyncCopy => signature!(ANY; Scope, ELEMENTS, ELEMENTS, Size, Size, EVENT => EVENT),
        GroupWaitEvents => signature!(ANY; Scope, I32, Pointer(Pointee::Handle("spirv.Event"), Storage::Any) => Void),
        SubgroupBlockReadINTEL => signature!(INTS; Pointer(Pointee::Lane, Storage::Any) => T),
        SubgroupBlockWriteINTEL => signature!(INTS; Pointer(Pointee::Lane, Storage::Writable), T => Void),
        SubgroupBlockPrefetchINTEL => signature!(ANY; GLOBAL_BYTES, I32 => Void),
        Subgroup2DBlockLoadINTEL | Subgroup2DBlockLoadTransposeINTEL => block_io!(GLOBAL_BYTES; PRIVATE_BYTES),
        Subgroup2DBlockLoadTransformINTEL => {
            block_io!(GLOBAL_BYTES; Pointer(Pointee::Fixed(Ty::I32), Storage::Private))
        }
        Subgroup2DBlockPrefetchINTEL => block_io!(GLOBAL_BYTES;),
        Subgroup2DBlockStoreINTEL => block_io!(PRIVATE_BYTES, GLOBAL_BYTES;),
        CooperativeMatrixLoadKHR => signature!(MATRICES; Pointer(Pointee::Mangled, Storage::Any), ConstantInt32 => T),
        CooperativeMatrixStoreKHR => {
            signature!(MATRICES; Pointer(Pointee::Mangled, Storage::Writable), T, ConstantInt32 => Void)
        }
        _ => return None,
    })
}

fn get_group_signature(op: Op) -> Option<&'static Signature> {
    use Op::*;
    Some(match op {
        GroupAll | GroupAny | GroupNonUniformAll | GroupNonUniformAny => signature!(ANY; Scope, Bool => Bool),
        GroupBroadcast => signature!(VALUES; Scope, T, AnyOf(INTS.with_lanes(&[0, 2, 3])) => T),
        GroupIAdd
        | GroupUMin
        | GroupSMin
        | GroupUMax
        | GroupSMax
        | GroupIMulKHR
        | GroupBitwiseAndKHR
        | GroupBitwiseOrKHR
        | GroupBitwiseXorKHR
        | GroupNonUniformIAdd
        | GroupNonUniformIMul
        | GroupNonUniformSMin
        | GroupNonUniformUMin
        | GroupNonUniformSMax
        | GroupNonUniformUMax
        | GroupNonUniformBitwiseAnd
        | GroupNonUniformBitwiseOr
        | GroupNonUniformBitwiseXor => signature!(INTS; Scope, OPERATION, T => T),
        GroupFAdd | GroupFMin | GroupFMax | GroupFMulKHR | GroupNonUniformFAdd | GroupNonUniformFMul
        | GroupNonUniformFMin | GroupNonUniformFMax => signature!(FLOATS; Scope, OPERATION, T => T),
        GroupLogicalAndKHR
        | GroupLogicalOrKHR
        | GroupLogicalXorKHR
        | GroupNonUniformLogicalAnd
        | GroupNonUniformLogicalOr
        | GroupNonUniformLogicalXor => signature!(BOOLS; Scope, OPERATION, T => Bools),
        GroupNonUniformElect => signature!(ANY; Scope => Bool),
        GroupNonUniformAllEqual => signature!(VALUES; Scope, T => Bool),
        GroupNonUniformBroadcastFirst => signature!(VALUES; Scope, T => T),
        GroupNonUniformBroadcast
        | GroupNonUniformShuffle
        | GroupNonUniformShuffleXor
        | GroupNonUniformShuffleUp
        | GroupNonUniformShuffleDown
        | GroupNonUniformRotateKHR => signature!(VALUES; Scope, T, INT => T),
        GroupNonUniformBallot => signature!(ANY; Scope, Bool => BALLOT),
        GroupNonUniformInverseBallot => signature!(ANY; Scope, BALLOT => Bool),
        GroupNonUniformBallotBitExtract => signature!(ANY; Scope, BALLOT, INT => Bool),
        GroupNonUniformBallotBitCount => signature!(ANY; Scope, OPERATION, BALLOT => INT),
        GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => signature!(ANY; Scope, BALLOT => INT),
        SubgroupShuffleINTEL | SubgroupShuffleXorINTEL => signature!(NUMBERS; T, I32 => T),
        SubgroupShuffleDownINTEL | SubgroupShuffleUpINTEL => signature!(NUMBERS; T, T, I32 => T),
        AssumeTrueKHR => signature!(ANY; Bool => Void),
        ExpectKHR => signature!(INTS.union(BOOLS); T, T => T),
        ArithmeticFenceEXT => signature!(FLOATS; T => T),
        UCountLeadingZerosINTEL | UCountTrailingZerosINTEL => signature!(INTS; T => T),
        AbsISubINTEL | AbsUSubINTEL | IAddSatINTEL | UAddSatINTEL | IAverageINTEL | UAverageINTEL
        | IAverageRoundedINTEL | UAverageRoundedINTEL | ISubSatINTEL | USubSatINTEL | IMul32x16INTEL
        | UMul32x16INTEL => signature!(INTS; T, T => T),
        GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap => signature!(VALUES; Scope, T, ConstantInt32 => T),
        SubgroupBallotKHR => signature!(ANY; Bool => BALLOT),
        SubgroupAllKHR | SubgroupAnyKHR | GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR => {
            signature!(ANY; Bool => Bool)
        }
        SubgroupAllEqualKHR => signature!(VALUES; T => Bool),
        SubgroupFirstInvocationKHR => signature!(VALUES; T => T),
        SubgroupReadInvocationKHR => signature!(VALUES; T, I32 => T),
        ReadClockKHR => signature!(ANY; Scope => Clock),
        _ => return None,
    })
}

fn get_handle_signature(op: Op) -> Option<&'static Signature> {
    use Op::*;
    Some(match op {
        SampledImage => signature!(ANY; IMAGE, Handle("spirv.Sampler") => Handle("spirv.SampledImage")),
        ImageSampleExplicitLod => signature!(NUMBERS.with_lanes(&[4]); Handle("spirv.SampledImage"), COORDINATE => T),
        ImageRead => signature!(TEXELS; IMAGE, COORDINATE => T),
        ImageWrite => signature!(TEXELS; IMAGE, COORDINATE, T => Void),
        ImageQuerySize => signature!(INTS; IMAGE => T),
        ImageQuerySizeLod => signature!(INTS; IMAGE, INT => T),
        ImageQueryFormat | ImageQueryOrder | ImageQueryLevels | ImageQuerySamples => signature!(ANY; IMAGE => INT),
        SubgroupImageBlockReadINTEL => signature!(INTS; IMAGE, PIXEL => T),
        SubgroupImageBlockWriteINTEL => signature!(INTS; IMAGE, PIXEL, T => Void),
        SubgroupImageMediaBlockReadINTEL => signature!(INTS; IMAGE, PIXEL, I32, I32 => T),
        SubgroupImageMediaBlockWriteINTEL => signature!(INTS; IMAGE, PIXEL, I32, I32, T => Void),
        VmeImageINTEL => signature!(ANY; IMAGE, Handle("spirv.Sampler") => Handle("spirv.VmeImageINTEL")),
        ConvertHandleToImageINTEL => signature!(ANY; Size => IMAGE),
        ConvertHandleToSamplerINTEL => signature!(ANY; Size => Handle("spirv.Sampler")),
        ConvertHandleToSampledImageINTEL => signature!(ANY; Size => Handle("spirv.SampledImage")),
        CreatePipeFromPipeStorage => signature!(ANY; Handle("spirv.PipeStorage") => PIPE),
        ReadPipe | WritePipe => signature!(ANY; PIPE, GENERIC_BYTES, I32, I32 => I32),
        ReservedReadPipe | ReservedWritePipe => signature!(ANY; PIPE, RESERVE_ID, I32, GENERIC_BYTES, I32, I32 => I32),
        ReserveReadPipePackets | ReserveWritePipePackets => signature!(ANY; PIPE, I32, I32, I32 => RESERVE_ID),
        CommitReadPipe | CommitWritePipe => signature!(ANY; PIPE, RESERVE_ID, I32, I32 => Void),
        GroupReserveReadPipePackets | GroupReserveWritePipePackets => {
            signature!(ANY; Scope, PIPE, I32, I32, I32 => RESERVE_ID)
        }
        GroupCommitReadPipe | GroupCommitWritePipe => signature!(ANY; Scope, PIPE, RESERVE_ID, I32, I32 => Void),
        IsValidReserveId => signature!(ANY; RESERVE_ID => Bool),
        GetNumPipePackets | GetMaxPipePackets => signature!(ANY; PIPE, I32, I32 => I32),
        EnqueueMarker => signature!(ANY; QUEUE, I32, DEVICE_EVENTS, DEVICE_EVENTS => I32),
        EnqueueKernel => signature!(ANY; QUEUE, I32, AnyOf(ANY), I32, DEVICE_EVENTS, DEVICE_EVENTS => I32),
        GetKernelNDrangeSubGroupCount
        | GetKernelNDrangeMaxSubGroupSize
        | GetKernelWorkGroupSize
        | GetKernelPreferredWorkGroupSizeMultiple => signature!(ANY; => I32),
        BuildNDRange => signature!(ANY; AnyOf(ANY), Previous, Previous => T),
        RetainEvent | ReleaseEvent => signature!(ANY; DEVICE_EVENT => Void),
        CreateUserEvent => signature!(ANY; => DEVICE_EVENT),
        IsValidEvent => signature!(ANY; DEVICE_EVENT => Bool),
        SetUserEventStatus => signature!(ANY; DEVICE_EVENT, I32 => Void),
        CaptureEventProfilingInfo => {
            signature!(ANY; DEVICE_EVENT, I32, GLOBAL_BYTES => Void)
        }
        NamedBarrierInitialize => signature!(ANY; I32 => Handle("spirv.NamedBarrier")),
        MemoryNamedBarrier => signature!(ANY; Handle("spirv.NamedBarrier"), Scope, Semantics => Void),
        GetDefaultQueue => signature!(ANY; => QUEUE),
        _ => return None,
    })
}

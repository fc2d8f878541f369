//! The intrinsics that the translator knows, with their signatures. Any other `llvm.*` stays an ordinary call.
//!
//! A signature is the result and then each parameter, a character each:
//!
//! | character | type |
//! |---|---|
//! | `I`, `F`, `T` | the overloaded type, the same wherever it occurs: integers, floats, or anything |
//! | `J`, `G`, `V` | the same, but it must be a vector: of integers, of floats, or of anything |
//! | `e` | the lane of the overloaded type |
//! | `m`, `i`, `f`, `P` | `i1`, any integer, any float, any pointer, with as many lanes as the overloaded type |
//! | `v`, `b`, `c`, `w`, `n`, `p` | void, `i1`, `i8`, `i32`, any scalar integer, any scalar pointer |
//! | `B`, `W` | a constant `i1`, a constant scalar integer |
//! | `M`, `?` | metadata, anything |
//! | `{..}` | a struct with these members |
//! | `*` | any further parameters |
//!
//! What this notation cannot express, such as the shape of a matrix, is checked where the intrinsic is expanded.
//! `smulh`, `umulh`, `sinpi`, `cospi` and `rsqrt` are not LLVM's: legalization makes them.

macro_rules! intrinsics {
    ($($variant:ident = $name:literal $signature:literal,)*) => {
        keywords! {
            /// An intrinsic, named without `llvm.` and its type suffixes.
            pub enum Intrinsic { $($variant = $name,)* }
        }

        impl Intrinsic {
            /// The signature, in the notation of this module.
            pub fn signature(self) -> &'static str {
                match self {
                    $(Self::$variant => $signature,)*
                }
            }
        }
    };
}

intrinsics! {
    // Integers.
    Abs = "abs" "IIB", SMax = "smax" "III", SMin = "smin" "III", UMax = "umax" "III", UMin = "umin" "III",
    SCmp = "scmp" "iII", UCmp = "ucmp" "iII",
    BitReverse = "bitreverse" "II", BSwap = "bswap" "II", CtPop = "ctpop" "II", Ctlz = "ctlz" "IIB",
    Cttz = "cttz" "IIB", FShl = "fshl" "IIII", FShr = "fshr" "IIII",
    SAddOverflow = "sadd.with.overflow" "{Im}II", UAddOverflow = "uadd.with.overflow" "{Im}II",
    SSubOverflow = "ssub.with.overflow" "{Im}II", USubOverflow = "usub.with.overflow" "{Im}II",
    SMulOverflow = "smul.with.overflow" "{Im}II", UMulOverflow = "umul.with.overflow" "{Im}II",
    SAddSat = "sadd.sat" "III", UAddSat = "uadd.sat" "III", SSubSat = "ssub.sat" "III", USubSat = "usub.sat" "III",
    SShlSat = "sshl.sat" "III", UShlSat = "ushl.sat" "III",
    SMulHigh = "smulh" "III", UMulHigh = "umulh" "III",
    ClMul = "clmul" "III", Pdep = "pdep" "III", Pext = "pext" "III", SMulFix = "smul.fix" "IIIW",
    UMulFix = "umul.fix" "IIIW", SDivFix = "sdiv.fix" "IIIW", UDivFix = "udiv.fix" "IIIW",
    SMulFixSat = "smul.fix.sat" "IIIW", UMulFixSat = "umul.fix.sat" "IIIW", SDivFixSat = "sdiv.fix.sat" "IIIW",
    UDivFixSat = "udiv.fix.sat" "IIIW", MaskedSDiv = "masked.sdiv" "JJJm", MaskedUDiv = "masked.udiv" "JJJm",
    MaskedSRem = "masked.srem" "JJJm", MaskedURem = "masked.urem" "JJJm",

    // Floats.
    Sqrt = "sqrt" "FF", FAbs = "fabs" "FF", CopySign = "copysign" "FFF", Fma = "fma" "FFFF",
    FMulAdd = "fmuladd" "FFFF", Floor = "floor" "FF", Ceil = "ceil" "FF", Trunc = "trunc" "FF", Rint = "rint" "FF",
    MinNum = "minnum" "FFF", MaxNum = "maxnum" "FFF", Ldexp = "ldexp" "FFi",
    NearbyInt = "nearbyint" "FF", Round = "round" "FF", RoundEven = "roundeven" "FF",
    Canonicalize = "canonicalize" "FF", Sin = "sin" "FF", Cos = "cos" "FF", Tan = "tan" "FF", Asin = "asin" "FF",
    Acos = "acos" "FF", Atan = "atan" "FF", Sinh = "sinh" "FF", Cosh = "cosh" "FF", Tanh = "tanh" "FF",
    Exp = "exp" "FF", Exp2 = "exp2" "FF", Exp10 = "exp10" "FF", Log = "log" "FF", Log2 = "log2" "FF",
    Log10 = "log10" "FF", SinPi = "sinpi" "FF", CosPi = "cospi" "FF", Pow = "pow" "FFF", Atan2 = "atan2" "FFF",
    Rsqrt = "rsqrt" "FF", Minimum = "minimum" "FFF", Maximum = "maximum" "FFF", MinimumNum = "minimumnum" "FFF",
    MaximumNum = "maximumnum" "FFF", Powi = "powi" "FFn", Frexp = "frexp" "{Fi}F", Modf = "modf" "{FF}F",
    SinCos = "sincos" "{FF}F", SinCosPi = "sincospi" "{FF}F", LRound = "lround" "iF", LlRound = "llround" "iF",
    LRint = "lrint" "iF", LlRint = "llrint" "iF", FpToSiSat = "fptosi.sat" "iF", FpToUiSat = "fptoui.sat" "iF",
    IsFpClass = "is.fpclass" "mFW", FpTruncRound = "fptrunc.round" "fFM", ConvertToFp16 = "convert.to.fp16" "nF",
    ConvertFromFp16 = "convert.from.fp16" "Fn", GetRounding = "get.rounding" "w",

    // Memory.
    Memcpy = "memcpy" "vppnB", MemcpyInline = "memcpy.inline" "vppnB", Memmove = "memmove" "vppnB",
    Memset = "memset" "vpcnB", MemsetInline = "memset.inline" "vpcnB",
    MaskedLoad = "masked.load" "VpmV", MaskedStore = "masked.store" "vVpm",
    MaskedGather = "masked.gather" "VPmV", MaskedScatter = "masked.scatter" "vVPm",
    LifetimeStart = "lifetime.start" "vp", LifetimeEnd = "lifetime.end" "vp",
    StackSave = "stacksave" "p", StackRestore = "stackrestore" "vp",
    MaskedExpandLoad = "masked.expandload" "VpmV", MaskedCompressStore = "masked.compressstore" "vVpm",
    MemsetPattern = "experimental.memset.pattern" "vp?nB", PtrMask = "ptrmask" "TTi",
    LoadRelative = "load.relative" "ppn", VectorHistogramAdd = "experimental.vector.histogram.add" "vVnm",
    VectorHistogramUAddSat = "experimental.vector.histogram.uadd.sat" "vVnm",
    VectorHistogramUMax = "experimental.vector.histogram.umax" "vVnm",
    VectorHistogramUMin = "experimental.vector.histogram.umin" "vVnm",

    // Vectors.
    VectorReduceAdd = "vector.reduce.add" "eJ", VectorReduceMul = "vector.reduce.mul" "eJ",
    VectorReduceAnd = "vector.reduce.and" "eJ", VectorReduceOr = "vector.reduce.or" "eJ",
    VectorReduceXor = "vector.reduce.xor" "eJ", VectorReduceSMax = "vector.reduce.smax" "eJ",
    VectorReduceSMin = "vector.reduce.smin" "eJ", VectorReduceUMax = "vector.reduce.umax" "eJ",
    VectorReduceUMin = "vector.reduce.umin" "eJ", VectorReduceFMax = "vector.reduce.fmax" "eG",
    VectorReduceFMin = "vector.reduce.fmin" "eG", VectorReduceFMaximum = "vector.reduce.fmaximum" "eG",
    VectorReduceFMinimum = "vector.reduce.fminimum" "eG", VectorReduceFAdd = "vector.reduce.fadd" "eeG",
    VectorReduceFMul = "vector.reduce.fmul" "eeG", VectorPartialReduceAdd = "vector.partial.reduce.add" "JJ?",
    VectorPartialReduceFAdd = "vector.partial.reduce.fadd" "GG?", VectorReverse = "vector.reverse" "VV",
    VectorSplice = "vector.splice" "VVVW", VectorSpliceLeft = "vector.splice.left" "VVVw",
    VectorSpliceRight = "vector.splice.right" "VVVw", VectorInsert = "vector.insert" "VV?W",
    VectorExtract = "vector.extract" "?VW", VectorInterleave2 = "vector.interleave2" "?VV",
    VectorInterleave3 = "vector.interleave3" "?VVV", VectorInterleave4 = "vector.interleave4" "?VVVV",
    VectorInterleave5 = "vector.interleave5" "?VVVVV", VectorInterleave6 = "vector.interleave6" "?VVVVVV",
    VectorInterleave7 = "vector.interleave7" "?VVVVVVV", VectorInterleave8 = "vector.interleave8" "?VVVVVVVV",
    VectorDeinterleave2 = "vector.deinterleave2" "{VV}?", VectorDeinterleave3 = "vector.deinterleave3" "{VVV}?",
    VectorDeinterleave4 = "vector.deinterleave4" "{VVVV}?", VectorDeinterleave5 = "vector.deinterleave5" "{VVVVV}?",
    VectorDeinterleave6 = "vector.deinterleave6" "{VVVVVV}?", VectorDeinterleave7 = "vector.deinterleave7" "{VVVVVVV}?",
    VectorDeinterleave8 = "vector.deinterleave8" "{VVVVVVVV}?", StepVector = "stepvector" "J",
    GetActiveLaneMask = "get.active.lane.mask" "Jnn", LoopDependenceRawMask = "loop.dependence.raw.mask" "JppW",
    LoopDependenceWarMask = "loop.dependence.war.mask" "JppW",
    GetVectorLength = "experimental.get.vector.length" "wnWB", CttzElts = "experimental.cttz.elts" "nJB",
    VectorCompress = "experimental.vector.compress" "VVmV",
    VectorExtractLastActive = "experimental.vector.extract.last.active" "eVme",
    VectorMatch = "experimental.vector.match" "mJ?m",

    // Matrices.
    MatrixTranspose = "matrix.transpose" "VVWW", MatrixMultiply = "matrix.multiply" "V??WWW",
    MatrixColumnMajorLoad = "matrix.column.major.load" "VpnBWW",
    MatrixColumnMajorStore = "matrix.column.major.store" "vVpnBWW",

    // Traps.
    Trap = "trap" "v", DebugTrap = "debugtrap" "v", LoopTrap = "looptrap" "v", UbsanTrap = "ubsantrap" "vW",
    CondLoop = "cond.loop" "vb",

    // Compile-time queries.
    IsConstant = "is.constant" "b?", ObjectSize = "objectsize" "npBBB", AllowRuntimeCheck = "allow.runtime.check" "bM",
    AllowUbsanCheck = "allow.ubsan.check" "bW", AllowSanitizeAddress = "allow.sanitize.address" "b",
    AllowSanitizeHwaddress = "allow.sanitize.hwaddress" "b", AllowSanitizeMemory = "allow.sanitize.memory" "b",
    AllowSanitizeThread = "allow.sanitize.thread" "b", WidenableCondition = "experimental.widenable.condition" "b",
    ReadCycleCounter = "readcyclecounter" "n", ReadSteadyCounter = "readsteadycounter" "n",

    // Intel's operations with an error bound, which is in `BodyMetadata::max_errors`.
    BoundedFAdd = "fpbuiltin.fadd" "FFF", BoundedFSub = "fpbuiltin.fsub" "FFF", BoundedFMul = "fpbuiltin.fmul" "FFF",
    BoundedFDiv = "fpbuiltin.fdiv" "FFF", BoundedFRem = "fpbuiltin.frem" "FFF", BoundedAtan2 = "fpbuiltin.atan2" "FFF",
    BoundedHypot = "fpbuiltin.hypot" "FFF", BoundedPow = "fpbuiltin.pow" "FFF", BoundedSqrt = "fpbuiltin.sqrt" "FF",
    BoundedRsqrt = "fpbuiltin.rsqrt" "FF", BoundedSin = "fpbuiltin.sin" "FF", BoundedCos = "fpbuiltin.cos" "FF",
    BoundedTan = "fpbuiltin.tan" "FF", BoundedAsin = "fpbuiltin.asin" "FF", BoundedAcos = "fpbuiltin.acos" "FF",
    BoundedAtan = "fpbuiltin.atan" "FF", BoundedSinh = "fpbuiltin.sinh" "FF", BoundedCosh = "fpbuiltin.cosh" "FF",
    BoundedTanh = "fpbuiltin.tanh" "FF", BoundedAsinh = "fpbuiltin.asinh" "FF", BoundedAcosh = "fpbuiltin.acosh" "FF",
    BoundedAtanh = "fpbuiltin.atanh" "FF", BoundedErf = "fpbuiltin.erf" "FF", BoundedErfc = "fpbuiltin.erfc" "FF",
    BoundedExp = "fpbuiltin.exp" "FF", BoundedExp2 = "fpbuiltin.exp2" "FF", BoundedExp10 = "fpbuiltin.exp10" "FF",
    BoundedExpm1 = "fpbuiltin.expm1" "FF", BoundedLog = "fpbuiltin.log" "FF", BoundedLog2 = "fpbuiltin.log2" "FF",
    BoundedLog10 = "fpbuiltin.log10" "FF", BoundedLog1p = "fpbuiltin.log1p" "FF",
    BoundedLdexp = "fpbuiltin.ldexp" "FFi", BoundedSinCos = "fpbuiltin.sincos" "vFpp",

    // The call stack.
    VaStart = "va_start" "vp", VaCopy = "va_copy" "vpp", VaEnd = "va_end" "vp",
    ReturnAddress = "returnaddress" "pW", FrameAddress = "frameaddress" "pW",

    // Hints that return their first argument.
    Expect = "expect" "III", ExpectWithProbability = "expect.with.probability" "III?",
    ArithmeticFence = "arithmetic.fence" "FF", SsaCopy = "ssa.copy" "TT",
    LaunderInvariantGroup = "launder.invariant.group" "TT", StripInvariantGroup = "strip.invariant.group" "TT",
    ThreadLocalAddress = "threadlocal.address" "TT", PreserveStaticOffset = "preserve.static.offset" "TT",
    Annotation = "annotation" "TT*", PtrAnnotation = "ptr.annotation" "TT*",

    // Other hints.
    Assume = "assume" "vb", InvariantStart = "invariant.start" "pWp", InvariantEnd = "invariant.end" "vpWp",
    DoNothing = "donothing" "v", SideEffect = "sideeffect" "v", FakeUse = "fake.use" "v*", Prefetch = "prefetch" "v*",
    VarAnnotation = "var.annotation" "v*", CodeviewAnnotation = "codeview.annotation" "v*",
    PseudoProbe = "pseudoprobe" "v*", PcMarker = "pcmarker" "v*",
    NoAliasScopeDecl = "experimental.noalias.scope.decl" "v*", InstrprofIncrement = "instrprof.increment" "v*",
    InstrprofIncrementStep = "instrprof.increment.step" "v*", InstrprofCover = "instrprof.cover" "v*",
    InstrprofTimestamp = "instrprof.timestamp" "v*", InstrprofCallsite = "instrprof.callsite" "v*",
    InstrprofValueProfile = "instrprof.value.profile" "v*", InstrprofMcdcParameters = "instrprof.mcdc.parameters" "v*",
    InstrprofMcdcTvbitmapUpdate = "instrprof.mcdc.tvbitmap.update" "v*",
    ConvergenceEntry = "experimental.convergence.entry" "?", ConvergenceAnchor = "experimental.convergence.anchor" "?",
    ConvergenceLoop = "experimental.convergence.loop" "?",

    // Each of these is the instruction or intrinsic that the rest of its name spells, in a floating-point environment.
    ConstrainedFAdd = "experimental.constrained.fadd" "FFFMM",
    ConstrainedFSub = "experimental.constrained.fsub" "FFFMM",
    ConstrainedFMul = "experimental.constrained.fmul" "FFFMM",
    ConstrainedFDiv = "experimental.constrained.fdiv" "FFFMM",
    ConstrainedFRem = "experimental.constrained.frem" "FFFMM", ConstrainedPow = "experimental.constrained.pow" "FFFMM",
    ConstrainedAtan2 = "experimental.constrained.atan2" "FFFMM",
    ConstrainedFma = "experimental.constrained.fma" "FFFFMM",
    ConstrainedFMulAdd = "experimental.constrained.fmuladd" "FFFFMM",
    ConstrainedSqrt = "experimental.constrained.sqrt" "FFMM", ConstrainedSin = "experimental.constrained.sin" "FFMM",
    ConstrainedCos = "experimental.constrained.cos" "FFMM", ConstrainedTan = "experimental.constrained.tan" "FFMM",
    ConstrainedAsin = "experimental.constrained.asin" "FFMM", ConstrainedAcos = "experimental.constrained.acos" "FFMM",
    ConstrainedAtan = "experimental.constrained.atan" "FFMM", ConstrainedSinh = "experimental.constrained.sinh" "FFMM",
    ConstrainedCosh = "experimental.constrained.cosh" "FFMM", ConstrainedTanh = "experimental.constrained.tanh" "FFMM",
    ConstrainedExp = "experimental.constrained.exp" "FFMM", ConstrainedExp2 = "experimental.constrained.exp2" "FFMM",
    ConstrainedLog = "experimental.constrained.log" "FFMM", ConstrainedLog2 = "experimental.constrained.log2" "FFMM",
    ConstrainedLog10 = "experimental.constrained.log10" "FFMM",
    ConstrainedRint = "experimental.constrained.rint" "FFMM",
    ConstrainedNearbyInt = "experimental.constrained.nearbyint" "FFMM",
    ConstrainedCeil = "experimental.constrained.ceil" "FFM", ConstrainedFloor = "experimental.constrained.floor" "FFM",
    ConstrainedRound = "experimental.constrained.round" "FFM",
    ConstrainedRoundEven = "experimental.constrained.roundeven" "FFM",
    ConstrainedTrunc = "experimental.constrained.trunc" "FFM",
    ConstrainedMaxNum = "experimental.constrained.maxnum" "FFFM",
    ConstrainedMinNum = "experimental.constrained.minnum" "FFFM",
    ConstrainedMaximum = "experimental.constrained.maximum" "FFFM",
    ConstrainedMinimum = "experimental.constrained.minimum" "FFFM",
    ConstrainedPowi = "experimental.constrained.powi" "FFnMM",
    ConstrainedLdexp = "experimental.constrained.ldexp" "FFiMM",
    ConstrainedLRint = "experimental.constrained.lrint" "iFMM",
    ConstrainedLlRint = "experimental.constrained.llrint" "iFMM",
    ConstrainedLRound = "experimental.constrained.lround" "iFM",
    ConstrainedLlRound = "experimental.constrained.llround" "iFM",
    ConstrainedFpToSi = "experimental.constrained.fptosi" "iFM",
    ConstrainedFpToUi = "experimental.constrained.fptoui" "iFM",
    ConstrainedSiToFp = "experimental.constrained.sitofp" "fIMM",
    ConstrainedUiToFp = "experimental.constrained.uitofp" "fIMM",
    ConstrainedFpTrunc = "experimental.constrained.fptrunc" "fFMM",
    ConstrainedFpExt = "experimental.constrained.fpext" "fFM",
    ConstrainedFCmp = "experimental.constrained.fcmp" "mFFMM",
    ConstrainedFCmpS = "experimental.constrained.fcmps" "mFFMM",

    // And each of these, on the lanes that a mask and a length enable.
    VpAdd = "vp.add" "JJJmw", VpSub = "vp.sub" "JJJmw", VpMul = "vp.mul" "JJJmw", VpSDiv = "vp.sdiv" "JJJmw",
    VpUDiv = "vp.udiv" "JJJmw", VpSRem = "vp.srem" "JJJmw", VpURem = "vp.urem" "JJJmw", VpShl = "vp.shl" "JJJmw",
    VpLShr = "vp.lshr" "JJJmw", VpAShr = "vp.ashr" "JJJmw", VpAnd = "vp.and" "JJJmw", VpOr = "vp.or" "JJJmw",
    VpXor = "vp.xor" "JJJmw", VpSMax = "vp.smax" "JJJmw", VpSMin = "vp.smin" "JJJmw", VpUMax = "vp.umax" "JJJmw",
    VpUMin = "vp.umin" "JJJmw", VpSAddSat = "vp.sadd.sat" "JJJmw", VpUAddSat = "vp.uadd.sat" "JJJmw",
    VpSSubSat = "vp.ssub.sat" "JJJmw", VpUSubSat = "vp.usub.sat" "JJJmw", VpAbs = "vp.abs" "JJBmw",
    VpCtlz = "vp.ctlz" "JJBmw", VpCttz = "vp.cttz" "JJBmw", VpBitReverse = "vp.bitreverse" "JJmw",
    VpBSwap = "vp.bswap" "JJmw", VpCtPop = "vp.ctpop" "JJmw", VpFShl = "vp.fshl" "JJJJmw", VpFShr = "vp.fshr" "JJJJmw",
    VpFAdd = "vp.fadd" "GGGmw", VpFSub = "vp.fsub" "GGGmw", VpFMul = "vp.fmul" "GGGmw", VpFDiv = "vp.fdiv" "GGGmw",
    VpFRem = "vp.frem" "GGGmw", VpCopySign = "vp.copysign" "GGGmw", VpMinNum = "vp.minnum" "GGGmw",
    VpMaxNum = "vp.maxnum" "GGGmw", VpMinimum = "vp.minimum" "GGGmw", VpMaximum = "vp.maximum" "GGGmw",
    VpFNeg = "vp.fneg" "GGmw", VpFAbs = "vp.fabs" "GGmw", VpSqrt = "vp.sqrt" "GGmw", VpCeil = "vp.ceil" "GGmw",
    VpFloor = "vp.floor" "GGmw", VpRint = "vp.rint" "GGmw", VpNearbyInt = "vp.nearbyint" "GGmw",
    VpRound = "vp.round" "GGmw", VpRoundEven = "vp.roundeven" "GGmw", VpRoundToZero = "vp.roundtozero" "GGmw",
    VpFma = "vp.fma" "GGGGmw", VpFMulAdd = "vp.fmuladd" "GGGGmw", VpLRint = "vp.lrint" "iGmw",
    VpLlRint = "vp.llrint" "iGmw", VpFpToSi = "vp.fptosi" "iGmw", VpFpToUi = "vp.fptoui" "iGmw",
    VpTrunc = "vp.trunc" "iJmw", VpZExt = "vp.zext" "iJmw", VpSExt = "vp.sext" "iJmw", VpFpTrunc = "vp.fptrunc" "fGmw",
    VpFpExt = "vp.fpext" "fGmw", VpSiToFp = "vp.sitofp" "fJmw", VpUiToFp = "vp.uitofp" "fJmw",
    VpPtrToInt = "vp.ptrtoint" "iVmw", VpIntToPtr = "vp.inttoptr" "PJmw", VpICmp = "vp.icmp" "mVVMmw",
    VpFCmp = "vp.fcmp" "mGGMmw", VpIsFpClass = "vp.is.fpclass" "mGWmw", VpSelect = "vp.select" "VmVVw",
    VpMerge = "vp.merge" "VmVVw", VpReduceAdd = "vp.reduce.add" "eeJmw", VpReduceMul = "vp.reduce.mul" "eeJmw",
    VpReduceAnd = "vp.reduce.and" "eeJmw", VpReduceOr = "vp.reduce.or" "eeJmw", VpReduceXor = "vp.reduce.xor" "eeJmw",
    VpReduceSMax = "vp.reduce.smax" "eeJmw", VpReduceSMin = "vp.reduce.smin" "eeJmw",
    VpReduceUMax = "vp.reduce.umax" "eeJmw", VpReduceUMin = "vp.reduce.umin" "eeJmw",
    VpReduceFAdd = "vp.reduce.fadd" "eeGmw", VpReduceFMul = "vp.reduce.fmul" "eeGmw",
    VpReduceFMax = "vp.reduce.fmax" "eeGmw", VpReduceFMin = "vp.reduce.fmin" "eeGmw",
    VpReduceFMaximum = "vp.reduce.fmaximum" "eeGmw", VpReduceFMinimum = "vp.reduce.fminimum" "eeGmw",
    VpCttzElts = "vp.cttz.elts" "nJBmw", VpLoad = "vp.load" "Vpmw", VpLoadFf = "vp.load.ff" "{Vw}pmw",
    VpStore = "vp.store" "vVpmw", VpGather = "vp.gather" "VPmw", VpScatter = "vp.scatter" "vVPmw",
    VpStridedLoad = "experimental.vp.strided.load" "Vpnmw", VpStridedStore = "experimental.vp.strided.store" "vVpnmw",
    VpReverse = "experimental.vp.reverse" "VVmw", VpSplice = "experimental.vp.splice" "VVVWmww",
}

impl Intrinsic {
    /// The [`signature`](Self::signature) characters of the result, or of each of its members, and of the parameters.
    #[inline]
    pub(crate) fn split_signature(self) -> (&'static [u8], &'static [u8]) {
        match self.signature().as_bytes() {
            [b'{', rest @ ..] => {
                let member_count = rest.iter().take_while(|&&code| code != b'}').count();
                (&rest[..member_count], &rest[member_count + 1..])
            }
            codes => codes.split_at(1),
        }
    }

    /// The [`signature`](Self::signature) characters of the parameters.
    pub fn param_codes(self) -> &'static [u8] {
        self.split_signature().1
    }

    /// The intrinsic that a function of this name declares.
    pub fn from_symbol(symbol: &[u8]) -> Option<Self> {
        let name = Self::base_name(symbol)?;
        // Several have left the experimental namespace unchanged.
        Self::from_name(name).or_else(|| Self::from_name(name.strip_prefix("experimental.")?))
    }

    /// A symbol without `llvm.` and its type suffixes; `None` if it does not start with `llvm.`.
    pub fn base_name(symbol: &[u8]) -> Option<&str> {
        let name = symbol.strip_prefix(b"llvm.")?;
        let end = (0..name.len()).find(|&at| name[at] == b'.' && is_type_suffix(&name[at + 1..]));
        std::str::from_utf8(&name[..end.unwrap_or(name.len())]).ok()
    }
}

fn is_type_suffix(text: &[u8]) -> bool {
    const BEFORE_A_DIGIT: [&[u8]; 9] = [b"i", b"f", b"v", b"p", b"a", b"b", b"bf", b"nxv", b"ppcf"];
    const BEFORE_A_NAME: [&[u8]; 3] = [b"s_", b"sl_", b"tspirv"];
    let letters = text.iter().take_while(|byte| byte.is_ascii_lowercase()).count();
    text.get(letters).is_some_and(u8::is_ascii_digit) && BEFORE_A_DIGIT.contains(&&text[..letters])
        || BEFORE_A_NAME.iter().any(|start| text.starts_with(start))
}

//! Instructions: an operation with its immediate fields, and a flat list of operands.

use crate::{Align, BlockId, Intrinsic, PointerStorage, SpirvOp, Ty, Value};

/// A parameter or an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Inst<'a> {
    /// The operation.
    pub op: Op,
    /// The type of its result, which may be void.
    pub ty: Ty,
    /// Its wrap, exactness, fast-math and volatility flags.
    pub flags: Flags,
    /// Its index in the body as that was read. A rewrite gives each new instruction the origin of the one that it
    /// replaces, so the [`BodyMetadata`](crate::BodyMetadata) stay valid and an error can show the user's own
    /// instruction.
    pub origin: u32,
    /// Its operands, as listed for each [`Op`].
    pub args: &'a [Value],
}

const _: () = assert!(size_of::<Inst>() <= 32);

/// An operation. The brackets list its operands; their number and kinds are the reader's to guarantee, their types
/// the verifier's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Op {
    /// `[]`: a parameter of the function.
    Param,
    /// `[lhs, rhs]`
    Binary(BinOp),
    /// `[value]`
    FNeg,
    /// `[value]`
    Cast(CastOp),
    /// `[lhs, rhs]`
    ICmp(IntPredicate),
    /// `[lhs, rhs]`
    FCmp(FloatPredicate),
    /// `[condition, if_true, if_false]`
    Select,
    /// `[value]`
    Freeze,
    /// `[value]`: the operand itself. Unlike `freeze`, it propagates undef and poison. LLVM has no such instruction.
    Copy,
    /// `[(value, block)...]`
    Phi,
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, element, index]`
    InsertElement,
    /// `[first, second, literal...]`: one literal for each lane of the result, or [`Value::POISON_LANE`].
    ShuffleVector,
    /// `[aggregate, literal...]`
    ExtractValue,
    /// `[aggregate, member, literal...]`
    InsertValue,
    /// `[count]`
    Alloca { allocated: Ty, align: Align },
    /// `[pointer]`
    Load { align: Align, atomic: Option<Atomic> },
    /// `[value, pointer]`
    Store { align: Align, atomic: Option<Atomic> },
    /// `[base, index...]`
    Gep { source: Ty },
    /// `[pointer, value]`
    AtomicRmw { op: RmwOp, align: Align, atomic: Atomic },
    /// `[pointer, expected, new]`
    CmpXchg { align: Align, atomic: Atomic, failure: Ordering },
    /// `[]`
    Fence(Atomic),
    /// `[list]`: reads the next variadic argument and advances the `va_list` that `list` points to.
    VaArg,
    /// `[callee, argument...]`
    Call { signature: Ty },
    /// `[argument...]` as LLVM 22 has them. `aligns` holds the `align` attributes of the first two pointer arguments.
    Intrinsic { id: Intrinsic, aligns: [Align; 2] },
    /// `[operand...]`: one SPIR-V instruction, with values and literals in the order of the grammar. It may access
    /// memory through its pointer operands, and captures none of them; a pointer result derives from the first operand.
    Spirv(SpirvOp),
    /// `[pointer]`: the same address with the SPIR-V pointer type that an [`Op::Spirv`] requires.
    TypedPointer { pointee: Ty, storage: PointerStorage },
    /// `[]`: the value of the builtin variable with this `BuiltIn` number.
    LoadBuiltin(u16),
    /// `[]`: the address of a symbol of the linked program, which may be of another module or synthetic.
    SymbolAddress(SymbolIndex),
    /// `[]`: the value of a symbol that is a constant of the output, defined after every function.
    SymbolValue(SymbolIndex),
    /// `[variable, expression, value...]`, the first two being metadata. A debug record, or the call that older
    /// versions have for one. Its values need not dominate it, and it has none if the location is unknown.
    Debug(DebugRecord),
    /// `[merge]`: directly precedes the terminator of a selection header. Its block operand is no edge.
    SelectionMerge,
    /// `[merge, continue_target]`: directly precedes the terminator of a loop header. Its block operands are no edges.
    LoopMerge,
    /// `[block]`
    Br,
    /// `[condition, if_true, if_false]`
    CondBr,
    /// `[value, default, (constant, block)...]`
    Switch,
    /// `[]` or `[value]`
    Ret,
    /// `[]`
    Unreachable,
}

/// The index of a symbol of the linked program. An alignment of two keeps [`Op`] at six bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed(2))]
pub struct SymbolIndex(pub u32);

impl Op {
    /// Whether the operation ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Br | Self::CondBr | Self::Switch | Self::Ret | Self::Unreachable)
    }

    /// Whether the operation declares a construct of structured control flow.
    pub fn is_merge(self) -> bool {
        matches!(self, Self::SelectionMerge | Self::LoopMerge)
    }

    /// An intrinsic that has no alignments.
    pub fn intrinsic(id: Intrinsic) -> Self {
        Self::Intrinsic { id, aligns: [Align::ONE; 2] }
    }
}

impl<'a> Inst<'a> {
    /// The targets of a terminator, once for each edge.
    #[inline]
    pub fn successors(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<'a> {
        self.args.iter().filter_map(|arg| arg.as_block())
    }

    /// The incoming values of a phi, or the cases of a switch, each with its block.
    #[inline]
    pub fn pairs(&self) -> impl Iterator<Item = (Value, BlockId)> + use<'a> {
        let skipped = if matches!(self.op, Op::Switch) { 2 } else { 0 };
        self.args[skipped..].as_chunks().0.iter().map(|&[value, block]| (value, BlockId::new(block.index())))
    }
}

bitflags::bitflags! {
    /// The flags of an instruction.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// `nuw`
        const NUW = 1;
        /// `nsw`
        const NSW = 1 << 1;
        /// `exact`
        const EXACT = 1 << 2;
        /// `elementwise` on an `atomicrmw`: each lane is a separate atomic operation. It shares the bit of `exact`.
        const ELEMENTWISE = 1 << 2;
        /// On a `LoopMerge`: the loop should be unrolled, unless its own hints say otherwise.
        const UNROLL = 1 << 2;
        /// `disjoint`
        const DISJOINT = 1 << 3;
        /// `nneg`
        const NNEG = 1 << 4;
        /// `samesign`
        const SAMESIGN = 1 << 5;
        /// `inbounds`
        const INBOUNDS = 1 << 6;
        /// `volatile`
        const VOLATILE = 1 << 7;
        /// `weak`
        const WEAK = 1 << 8;
        /// `nnan`
        const NNAN = 1 << 9;
        /// `ninf`
        const NINF = 1 << 10;
        /// `nsz`
        const NSZ = 1 << 11;
        /// `arcp`
        const ARCP = 1 << 12;
        /// `contract`
        const CONTRACT = 1 << 13;
        /// `afn`
        const AFN = 1 << 14;
        /// `reassoc`
        const REASSOC = 1 << 15;
        /// Every fast-math flag.
        const FAST = 0x7f << 9;
    }
}

keywords! {
    /// An operation on two values of one type.
    pub enum BinOp {
        Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
        Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
    }
}

impl BinOp {
    /// Whether the operands are floats.
    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }
}

keywords! {
    /// A conversion, in the order of the bitcode's numbers.
    pub enum CastOp {
        Trunc = "trunc", ZExt = "zext", SExt = "sext", FpToUi = "fptoui", FpToSi = "fptosi", UiToFp = "uitofp",
        SiToFp = "sitofp", FpTrunc = "fptrunc", FpExt = "fpext", PtrToInt = "ptrtoint", IntToPtr = "inttoptr",
        Bitcast = "bitcast", AddrSpaceCast = "addrspacecast",
    }
}

keywords! {
    /// A comparison of integers or pointers, in the order of the bitcode's numbers from 32.
    pub enum IntPredicate {
        Eq = "eq", Ne = "ne", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }
}

impl IntPredicate {
    /// Whether the operands are interpreted as signed.
    pub fn is_signed(self) -> bool {
        self >= Self::Sgt
    }

    /// The same order, of unsigned operands.
    pub fn to_unsigned(self) -> Self {
        match self {
            Self::Sgt => Self::Ugt,
            Self::Sge => Self::Uge,
            Self::Slt => Self::Ult,
            Self::Sle => Self::Ule,
            other => other,
        }
    }
}

keywords! {
    /// A comparison of floats, in the order of the bitcode's numbers.
    pub enum FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
}

keywords! {
    /// The operation of an `atomicrmw`, in the order of the bitcode's numbers.
    pub enum RmwOp {
        Xchg = "xchg", Add = "add", Sub = "sub", And = "and", Nand = "nand", Or = "or", Xor = "xor",
        Max = "max", Min = "min", UMax = "umax", UMin = "umin", FAdd = "fadd", FSub = "fsub", FMax = "fmax",
        FMin = "fmin", UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap", USubCond = "usub_cond", USubSat = "usub_sat",
        FMaximum = "fmaximum", FMinimum = "fminimum", FMaximumNum = "fmaximumnum", FMinimumNum = "fminimumnum",
    }
}

keywords! {
    /// A memory ordering, in the order of the bitcode's numbers from 1.
    pub enum Ordering {
        Unordered = "unordered", Monotonic = "monotonic", Acquire = "acquire", Release = "release",
        AcqRel = "acq_rel", SeqCst = "seq_cst",
    }
}

keywords! {
    /// The work-items that an atomic operation synchronizes with.
    pub enum SyncScope {
        SingleThread = "singlethread", SubGroup = "subgroup", WorkGroup = "workgroup", Device = "device", System = "",
    }
}

impl SyncScope {
    /// The scope that a `syncscope` names, in any front end's spelling. An unknown one maps to the widest scope,
    /// which is always correct.
    pub fn parse(name: &[u8]) -> Self {
        match name.strip_suffix(b"-one-as").unwrap_or(name) {
            b"singlethread" | b"work_item" => Self::SingleThread,
            b"subgroup" | b"sub_group" | b"wavefront" => Self::SubGroup,
            b"workgroup" | b"work_group" | b"block" => Self::WorkGroup,
            b"device" | b"agent" => Self::Device,
            _ => Self::System,
        }
    }
}

/// The ordering and scope of an atomic memory access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Atomic {
    pub ordering: Ordering,
    pub scope: SyncScope,
}

keywords! {
    /// The kind of a debug record. `#dbg_assign` is read as a value, and labels are dropped.
    pub enum DebugRecord {
        Declare = "dbg_declare", Value = "dbg_value",
    }
}

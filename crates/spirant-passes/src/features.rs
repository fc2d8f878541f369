//! The flags that the scan sets and that trigger passes.

bitflags::bitflags! {
    /// The constructs of a body that trigger a pass.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Features: u32 {
        /// A constant expression, or an intrinsic or atomic operation that is not legal.
        const EXPANSION = 1;
        /// A `select`, load or store of an aggregate that is not legal.
        const AGGREGATES = 1 << 1;
        /// An illegal vector type, or a bit-packed vector in memory or in a bitcast.
        const VECTORS = 1 << 2;
        /// An operation that is illegal for its operand type.
        const OPERATIONS = 1 << 3;
        /// An illegal scalar type.
        const SCALARS = 1 << 4;
        /// The data layout has an index width below the pointer width.
        const NARROW_INDICES = 1 << 5;
        /// Unused instructions that a pass created. Never set by the scan.
        const DEAD_CODE = 1 << 6;
        /// A pointer in address space 0 whose provenance instruction selection does not track.
        const LOADED_POINTERS = 1 << 7;
        /// An `alloca` outside the entry block.
        const LATE_ALLOCAS = 1 << 8;
        /// A call whose callee is no constant.
        const INDIRECT_CALLS = 1 << 9;
        /// The program has a kernel whose parameters are converted.
        const KERNEL_ABI = 1 << 10;
        /// A trap, or a call that can trap.
        const TRAPS = 1 << 11;
        /// The function is in CUDA's dialect. Never set by the scan.
        const CUDA = 1 << 25;
        /// The function is a kernel that reaches a barrier, and is not SPIR. Never set by the scan.
        const BARRIERS = 1 << 17;
        /// Some work-items of a group may not reach a barrier of the kernel. Never set by the scan.
        const DIVERGENT_BARRIERS = 1 << 18;
        /// The function is a kernel that reaches `__isShared` or the like. Never set by the scan.
        const ADDRESS_SPACE_TESTS = 1 << 19;
        /// The function is a kernel that reaches a warp operation. Never set by the scan.
        const WARP_OPERATIONS = 1 << 20;
        /// A call of inline assembly with an empty template.
        const EMPTY_ASSEMBLY = 1 << 24;
        /// A `freeze`.
        const FREEZES = 1 << 12;
        /// The environment is Vulkan. A pass with this trigger finds out by itself whether it has work.
        const VULKAN = 1 << 29;
        /// The program passes handles as pointers.
        const HANDLES = 1 << 28;
        /// A call of a builtin that is not one instruction.
        const BUILTIN_CALLS = 1 << 13;
        /// An atomic instruction or a fence of LLVM.
        const ATOMICS = 1 << 14;
        /// A variadic function, a call of one, or an access to a `va_list`.
        const VARIADICS = 1 << 15;
        /// The program has atomic operations on 8 or 16 bits.
        const NARROW_ATOMICS = 1 << 16;
    }
}

impl Features {
    /// These features if `condition` holds, else none.
    #[inline]
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}

//! The description of a target: its execution environment, the operations that are legal on it, and the driver
//! defects that the output avoids. Passes read these and know nothing of SPIR-V extensions.

pub use spirant_grammar::Environment;

/// What the passes and instruction selection produce code for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The execution environment, which determines the pass list.
    pub environment: Environment,
    /// The width of a pointer: 32 or 64.
    pub pointer_bits: u32,
    /// The types and operations that instruction selection accepts.
    pub legality: Legality,
    /// The driver defects to avoid.
    pub workarounds: Workarounds,
}

/// The optional types and operations that are legal. The default has none of them.
///
/// Every target has `i1`, `i8`, `i16`, `i32`, `i64`, `half`, `float` and `double`, vectors of 2, 3, 4, 8 and 16 of
/// these, and integer atomics of 32 and 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Legality {
    /// Vectors of 8 and 16 lanes are not legal.
    pub short_vectors_only: bool,
    /// Integers of every width from 2 to 64 bits.
    pub arbitrary_width_integers: bool,
    /// `bfloat` as a type, with conversions to and from `float`.
    pub bfloat: bool,
    /// `OpFreezeKHR`.
    pub freeze: bool,
    /// `llvm.bitreverse` and the bit field instructions.
    pub bit_reverse: bool,
    /// `OpFmaKHR`.
    pub fma: bool,
    /// Vulkan: `GLSL.std.450 Fma` rounds once, for every float type.
    pub fused_multiply_add: bool,
    /// `llvm.expect` and `llvm.expect.with.probability`.
    pub expect: bool,
    /// An `alloca` of variable size, `llvm.stacksave` and `llvm.stackrestore`.
    pub variable_length_arrays: bool,
    /// Pointers to functions, and calls through them.
    pub function_pointers: bool,
    /// `atomicrmw fadd` on `half`.
    pub atomic_half_add: bool,
    /// `atomicrmw fadd` on `float` and `double`.
    pub atomic_float_add: bool,
    /// `atomicrmw fmin` and `fmax` on `half`, `float` and `double`.
    pub atomic_float_min_max: bool,
    /// The integer dot product instructions.
    pub integer_dot_product: bool,
    /// `OpGroupNonUniformBroadcast` with a non-constant index.
    pub dynamic_broadcast_index: bool,
    /// The `SignExtend` and `ZeroExtend` image operands.
    pub texel_extension: bool,
    /// `OpAbortKHR`.
    pub abort: bool,
}

/// Deviations from the most direct translation, each for a defect of a driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Workarounds {
    /// Emits `OpSource OpenCL_CPP` first in a module that has an atomic on a generic pointer.
    ///
    /// Intel's CPU runtime otherwise builds the module as OpenCL 1.2, unless given `-cl-std`, and cannot link the
    /// atomic.
    pub opencl_cpp_source: bool,
    /// Prefixes `own.` to the name of a library function, or of a non-exported function with the name of a builtin.
    ///
    /// Intel's CPU runtime replaces the body of a function whose name it knows, or calls vector variants of it that
    /// do not exist.
    pub prefix_builtin_names: bool,
    /// Passes the ND-range and the local sizes of the device-side enqueue instructions by address.
    ///
    /// The specification has values there, but Intel's CPU runtime reads the operands as clang's calls have them, and
    /// crashes on values.
    pub enqueue_by_address: bool,
    /// Selects `frem` as `OpenCL.std fmod`.
    ///
    /// `OpFRem` has the same semantics, but Intel's CPU runtime cannot link it.
    pub frem_as_fmod: bool,
    /// Expands `llvm.copysign` on `half` to integer operations.
    ///
    /// Intel's CPU runtime computes it on vectors through `float`, which quiets a signaling NaN.
    pub expand_half_copysign: bool,
    /// OpenCL: selects integer minimum and maximum as a comparison and `OpSelect`.
    ///
    /// Intel's CPU runtime treats the `OpenCL.std` instructions as opaque calls, which halves the speed of a loop.
    pub min_max_as_select: bool,
    /// Vulkan: adds a zero that seems to differ between work-items to the address of each conditional load.
    ///
    /// lavapipe executes a load from a uniform address even if no work-item reaches it, and crashes on a null pointer.
    pub divergent_load_addresses: bool,
    /// Vulkan: a work-item that returns before a barrier waits for the others.
    ///
    /// lavapipe ends a work-group when its first subgroup returns.
    pub delay_early_exits: bool,
    /// Vulkan: selects an `or` or `xor` that joins a byte to higher bits as an addition.
    ///
    /// NVIDIA's driver 580 recognizes a swap of two bytes in those forms, and computes 0 for it.
    pub join_bytes_by_addition: bool,
    /// Vulkan: accesses a lane at a variable index with a selection for each lane.
    ///
    /// With `OpVectorInsertDynamic` or `OpVectorExtractDynamic`, NVIDIA's driver 580 may access the wrong lane.
    pub select_dynamic_lanes: bool,
    /// Vulkan: a signed comparison of a 64-bit bit field compares each word.
    ///
    /// NVIDIA's driver 580 narrows a comparison with a constant to the field's width, and in some kernels loses the sign.
    pub split_field_comparisons: bool,
    /// Vulkan: `undef` and `poison` are zero, and the amount of a shift is taken modulo the width.
    ///
    /// NVIDIA's driver 580 optimizes through the volatile copy that implements `freeze`.
    pub define_all_values: bool,
    /// Vulkan: avoids an addition of the constant +0, and a selection between 1 and a zero of opposite signs.
    ///
    /// Mesa 25.0 takes the constant for the other zero, and simplifies the operation.
    pub guard_signed_zeros: bool,
    /// Vulkan: expands unsigned saturation of any width but 32 bits with no comparison.
    ///
    /// NVIDIA's driver 580 recognizes the usual form, and in some kernels then saturates at 32 bits.
    pub saturate_with_masks: bool,
    /// Vulkan: sets the top bit of a narrow operand of `OpBitCount`, and subtracts 1 from the count.
    ///
    /// NVIDIA's driver 580 narrows the operation, and in some kernels sign-extends its operand again.
    pub widen_bit_counts: bool,
    /// Vulkan: `fneg` and `fabs` are integer operations if the bits of their results can be observed.
    ///
    /// NVIDIA's driver 580 replaces a NaN, and lavapipe quiets a signaling `half`.
    pub integer_sign_operations: bool,
    /// Vulkan: the stack for allocas in loops has 8 KiB.
    ///
    /// NVIDIA's driver 580 fails to build a kernel with 16 KiB of private memory.
    pub small_loop_stack: bool,
}

impl Workarounds {
    /// Every workaround of `environment`: the output does not depend on the driver that will consume it.
    pub const fn new(environment: Environment) -> Self {
        let is_vulkan = matches!(environment, Environment::Vulkan);
        Self {
            opencl_cpp_source: true,
            prefix_builtin_names: true,
            enqueue_by_address: true,
            frem_as_fmod: true,
            expand_half_copysign: true,
            min_max_as_select: !is_vulkan,
            divergent_load_addresses: is_vulkan,
            delay_early_exits: is_vulkan,
            join_bytes_by_addition: is_vulkan,
            select_dynamic_lanes: is_vulkan,
            split_field_comparisons: is_vulkan,
            define_all_values: is_vulkan,
            guard_signed_zeros: is_vulkan,
            saturate_with_masks: is_vulkan,
            widen_bit_counts: is_vulkan,
            integer_sign_operations: is_vulkan,
            small_loop_stack: is_vulkan,
        }
    }
}

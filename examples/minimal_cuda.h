// The part of CUDA's device API that the examples and tests use, for clang with -nocudainc.
// It is empty where CUDA's own headers are in use.
#pragma once
#if defined(__clang__) && !defined(__CLANG_CUDA_RUNTIME_WRAPPER_H__)

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __forceinline__ inline __attribute__((always_inline))
#include <__clang_cuda_builtin_vars.h>

struct alignas(16) float4 {
    float x, y, z, w;
};

extern "C" {
__device__ int printf(const char *format, ...);
__device__ void __assertfail(const char *condition, const char *file, unsigned line, const char *function,
                             unsigned long character_size);
}
#define assert(condition) ((condition) ? (void)0 : __assertfail(#condition, __FILE__, __LINE__, __func__, 1))

#define DEVICE_FUNCTION static __device__ __forceinline__
#define LIBDEVICE_FUNCTION(name, symbol)      \
    extern "C" __device__ float symbol(float); \
    DEVICE_FUNCTION float name(float x) { return symbol(x); }
LIBDEVICE_FUNCTION(sqrtf, __nv_sqrtf)
LIBDEVICE_FUNCTION(rsqrtf, __nv_rsqrtf)
LIBDEVICE_FUNCTION(sinf, __nv_sinf)
LIBDEVICE_FUNCTION(cosf, __nv_cosf)
LIBDEVICE_FUNCTION(expf, __nv_expf)
LIBDEVICE_FUNCTION(logf, __nv_logf)
LIBDEVICE_FUNCTION(tanhf, __nv_tanhf)
LIBDEVICE_FUNCTION(erfcf, __nv_erfcf)
LIBDEVICE_FUNCTION(__expf, __nv_fast_expf)
DEVICE_FUNCTION float fminf(float a, float b) { return __nvvm_fmin_f(a, b); }
DEVICE_FUNCTION float fmaxf(float a, float b) { return __nvvm_fmax_f(a, b); }
DEVICE_FUNCTION int min(int a, int b) { return a < b ? a : b; }
DEVICE_FUNCTION int max(int a, int b) { return a > b ? a : b; }
DEVICE_FUNCTION int __popc(unsigned bits) { return __builtin_popcount(bits); }
DEVICE_FUNCTION float __ldg(const float *address) { return __nvvm_ldg_f(address); }

DEVICE_FUNCTION void __threadfence() { __nvvm_membar_gl(); }
DEVICE_FUNCTION int atomicAdd(int *address, int value) { return __nvvm_atom_add_gen_i(address, value); }
DEVICE_FUNCTION float atomicAdd(float *address, float value) { return __nvvm_atom_add_gen_f(address, value); }
DEVICE_FUNCTION int atomicMax(int *address, int value) { return __nvvm_atom_max_gen_i(address, value); }
DEVICE_FUNCTION int atomicCAS(int *address, int expected, int value) {
    return __nvvm_atom_cas_gen_i(address, expected, value);
}

DEVICE_FUNCTION void __syncwarp(unsigned mask = ~0u) { __nvvm_bar_warp_sync(mask); }
DEVICE_FUNCTION unsigned __ballot_sync(unsigned mask, int predicate) { return __nvvm_vote_ballot_sync(mask, predicate); }
DEVICE_FUNCTION int __all_sync(unsigned mask, int predicate) { return __nvvm_vote_all_sync(mask, predicate); }
DEVICE_FUNCTION int __any_sync(unsigned mask, int predicate) { return __nvvm_vote_any_sync(mask, predicate); }

#define SHUFFLE_FUNCTIONS(name, mode, bound)                                            \
    DEVICE_FUNCTION int name(unsigned mask, int value, int lane, int width = 32) {      \
        return __nvvm_shfl_sync_##mode##_i32(mask, value, lane, (32 - width) << 8 | bound); \
    }                                                                                   \
    DEVICE_FUNCTION float name(unsigned mask, float value, int lane, int width = 32) {  \
        return __nvvm_shfl_sync_##mode##_f32(mask, value, lane, (32 - width) << 8 | bound); \
    }
SHUFFLE_FUNCTIONS(__shfl_sync, idx, 31)
SHUFFLE_FUNCTIONS(__shfl_up_sync, up, 0)
SHUFFLE_FUNCTIONS(__shfl_down_sync, down, 31)
SHUFFLE_FUNCTIONS(__shfl_xor_sync, bfly, 31)

#undef SHUFFLE_FUNCTIONS
#undef LIBDEVICE_FUNCTION
#undef DEVICE_FUNCTION
#endif

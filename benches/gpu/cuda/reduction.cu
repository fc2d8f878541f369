// The sum of each block's values, with warp shuffles.
// GLOBAL: 1048576
// LOCAL: 256
// SIZE: 16777216
// INPUT: 16777216
// OUTPUT: f32 4096
#include "minimal_cuda.h"

static __device__ float sum_warp(float value) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2) value += __shfl_down_sync(~0u, value, offset);
    return value;
}

extern "C" __global__ void __launch_bounds__(256) test(float *out, const float *in, int size) {
    __shared__ float warp_sums[8];
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) sum += in[i];
    sum = sum_warp(sum);
    if (threadIdx.x % warpSize == 0) warp_sums[threadIdx.x / warpSize] = sum;
    __syncthreads();
    if (threadIdx.x < warpSize) {
        sum = sum_warp(threadIdx.x < 8 ? warp_sums[threadIdx.x] : 0.0f);
        if (threadIdx.x == 0) out[blockIdx.x] = sum;
    }
}

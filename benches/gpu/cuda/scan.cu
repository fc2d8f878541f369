// The inclusive prefix sums of each block's bytes, with warp shuffles.
// GLOBAL: 16777216
// LOCAL: 256
// SIZE: 16777216
// INPUT: 16777216
// OUTPUT: i32 16777216
#include "minimal_cuda.h"

static __device__ int scan_warp(int value, int lane) {
    for (int offset = 1; offset < warpSize; offset *= 2) {
        int other = __shfl_up_sync(~0u, value, offset);
        if (lane >= offset) value += other;
    }
    return value;
}

extern "C" __global__ void test(int *out, const int *in, int size) {
    __shared__ int warp_sums[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    int sum = scan_warp(i < size ? in[i] & 255 : 0, lane);
    if (lane == warpSize - 1) warp_sums[warp] = sum;
    __syncthreads();
    if (warp == 0) warp_sums[lane] = scan_warp(lane < blockDim.x / warpSize ? warp_sums[lane] : 0, lane);
    __syncthreads();
    if (i < size) out[i] = sum + (warp > 0 ? warp_sums[warp - 1] : 0);
}

// A histogram of 256 bins, with atomics in shared and then in global memory.
// GLOBAL: 270336
// LOCAL: 256
// SIZE: 16777216
// INPUT: 16777216
// OUTPUT: i32 256
#include "minimal_cuda.h"

extern "C" __global__ void test(int *out, const float *in, int size) {
    __shared__ int bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[min(int(in[i] * 256), 255)], 1);
    __syncthreads();
    atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

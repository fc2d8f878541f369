#include "minimal_cuda.h"

// Reverses the values of each block, through shared memory.
extern "C" __global__ void reverse(int *data) {
    __shared__ int tile[1024];
    int *block = data + blockIdx.x * blockDim.x;
    tile[threadIdx.x] = block[threadIdx.x];
    __syncthreads();
    block[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

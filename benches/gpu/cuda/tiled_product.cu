// The product of two square matrices, through tiles in shared memory.
// GLOBAL: 1024,1024
// LOCAL: 16,16
// SIZE: 1024
// INPUT: 2097152
// OUTPUT: f32 1048576
#include "minimal_cuda.h"

constexpr int TILE = 16;

extern "C" __global__ void test(float *out, const float *in, int size) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int start = 0; start < size; start += TILE) {
        left[y][x] = in[row * size + start + x];
        right[y][x] = in[(size + start + y) * size + column];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    out[row * size + column] = sum;
}

// Softmax with one warp for each row.
// GLOBAL: 1048576
// LOCAL: 128
// SIZE: 512
// INPUT: 16777216
// OUTPUT: f32 16777216
#include "minimal_cuda.h"

extern "C" __global__ void test(float *out, const float *in, int size) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize, lane = threadIdx.x % warpSize;
    in += row * size;
    out += row * size;
    float maximum = 0, sum = 0;
    for (int i = lane; i < size; i += warpSize) maximum = fmaxf(maximum, 8 * in[i]);
    for (int bit = 16; bit > 0; bit /= 2) maximum = fmaxf(maximum, __shfl_xor_sync(~0u, maximum, bit));
    for (int i = lane; i < size; i += warpSize) sum += expf(8 * in[i] - maximum);
    for (int bit = 16; bit > 0; bit /= 2) sum += __shfl_xor_sync(~0u, sum, bit);
    for (int i = lane; i < size; i += warpSize) out[i] = expf(8 * in[i] - maximum) / sum;
}

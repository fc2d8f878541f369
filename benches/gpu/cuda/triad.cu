// a * x + y over two vectors, in a grid-stride loop.
// GLOBAL: 1081344
// LOCAL: 256
// SIZE: 8388608
// INPUT: 16777216
// OUTPUT: f32 8388608
#include "minimal_cuda.h"

extern "C" __global__ void test(float *__restrict__ out, const float *__restrict__ in, int size) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x)
        out[i] = 2.5f * __ldg(in + i) + __ldg(in + size + i);
}

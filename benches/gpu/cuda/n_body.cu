// The acceleration of each body, with tiles in dynamic shared memory.
// GLOBAL: 32768
// LOCAL: 256
// SIZE: 32768
// INPUT: 131072
// OUTPUT: f32 131072
// SHARED: 4096
#include "minimal_cuda.h"

extern "C" __global__ void test(float4 *out, const float4 *in, int size) {
    extern __shared__ float4 tile[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 body = in[i], sum = {0, 0, 0, 0};
    for (int start = 0; start < size; start += blockDim.x) {
        tile[threadIdx.x] = in[start + threadIdx.x];
        __syncthreads();
        for (int k = 0; k < blockDim.x; k++) {
            float4 other = tile[k];
            float x = other.x - body.x, y = other.y - body.y, z = other.z - body.z;
            float inverse = rsqrtf(x * x + y * y + z * z + 0.01f), scale = other.w * inverse * inverse * inverse;
            sum.x += x * scale;
            sum.y += y * scale;
            sum.z += z * scale;
        }
        __syncthreads();
    }
    out[i] = sum;
}

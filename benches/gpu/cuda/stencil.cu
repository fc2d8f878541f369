// A 3 x 3 stencil with weights in constant memory and a halo in shared memory.
// GLOBAL: 4096,4096
// LOCAL: 16,16
// SIZE: 4096
// INPUT: 16777216
// OUTPUT: f32 16777216
#include "minimal_cuda.h"

constexpr int TILE = 16, PADDED = TILE + 2;
__constant__ float weights[3][3] = {{0.05f, 0.1f, 0.15f}, {0.2f, 0.25f, 0.3f}, {0.35f, 0.4f, 0.45f}};

extern "C" __global__ void test(float *out, const float *in, int size) {
    __shared__ float tile[PADDED][PADDED];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int i = threadIdx.y * TILE + threadIdx.x; i < PADDED * PADDED; i += TILE * TILE) {
        int x = min(max(left + i % PADDED - 1, 0), size - 1), y = min(max(top + i / PADDED - 1, 0), size - 1);
        tile[i / PADDED][i % PADDED] = in[y * size + x];
    }
    __syncthreads();
    float sum = 0;
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++) sum += weights[y][x] * tile[threadIdx.y + y][threadIdx.x + x];
    out[(top + threadIdx.y) * size + left + threadIdx.x] = sum;
}

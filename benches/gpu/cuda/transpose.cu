// The transpose of a square matrix, through a padded tile.
// GLOBAL: 4096,1024
// LOCAL: 32,8
// SIZE: 4096
// INPUT: 16777216
// OUTPUT: i32 16777216
#include "minimal_cuda.h"

constexpr int TILE = 32, ROWS = 8;

extern "C" __global__ void test(int *out, const int *in, int size) {
    __shared__ int tile[TILE][TILE + 1];
    int x = threadIdx.x, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int step = 0; step < TILE; step += ROWS) {
        int y = threadIdx.y + step;
        tile[y][x] = in[(top + y) * size + left + x];
    }
    __syncthreads();
    for (int step = 0; step < TILE; step += ROWS) {
        int y = threadIdx.y + step;
        out[(left + y) * size + top + x] = tile[x][y];
    }
}

// A matrix of 64 columns times its own first 64 rows, through tiles in local memory.
// RANDOM: 4096 0.5 2
// GLOBAL: 64,64
// LOCAL: 8,8
#define TILE 8

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void test(global float *restrict out,
                                                                      global const float *restrict in) {
    local float left[TILE][TILE], right[TILE][TILE];
    int width = get_global_size(0), column = get_global_id(0), row = get_global_id(1);
    int x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int start = 0; start < width; start += TILE) {
        left[y][x] = in[row * width + start + x];
        right[y][x] = in[(start + y) * width + column];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < TILE; k++) sum = fma(left[y][k], right[k][x], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * width + column] = sum;
}

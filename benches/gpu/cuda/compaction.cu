// Moves the indices of the values above a threshold to the start of each warp's range, with a ballot.
// GLOBAL: 16777216
// LOCAL: 256
// SIZE: 16777216
// INPUT: 16777216
// OUTPUT: i32 16777216
#include "minimal_cuda.h"

extern "C" __global__ void test(int *out, const float *in, int size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % warpSize;
    bool is_kept = i < size && in[i] > 0.5f;
    unsigned kept_lanes = __ballot_sync(~0u, is_kept);
    if (is_kept) out[i - lane + __popc(kept_lanes & ((1u << lane) - 1))] = i;
}

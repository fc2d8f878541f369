// Sorts each block's 512 keys in shared memory.
// GLOBAL: 2097152
// LOCAL: 256
// SIZE: 4194304
// INPUT: 4194304
// OUTPUT: i32 4194304
#include "minimal_cuda.h"

constexpr int COUNT = 512;

template <typename Key> static __device__ void order_pair(Key &first, Key &second, bool is_ascending) {
    if ((first > second) == is_ascending) {
        Key copy = first;
        first = second;
        second = copy;
    }
}

extern "C" __global__ void test(int *out, const int *in, int) {
    __shared__ int keys[COUNT];
    int thread = threadIdx.x, start = blockIdx.x * COUNT;
    for (int half = 0; half < COUNT; half += COUNT / 2) keys[half + thread] = in[start + half + thread];
    for (int length = 2; length <= COUNT; length *= 2)
        for (int stride = length / 2; stride > 0; stride /= 2) {
            __syncthreads();
            int i = 2 * thread - (thread & (stride - 1));
            order_pair(keys[i], keys[i + stride], (i & length) == 0);
        }
    __syncthreads();
    for (int half = 0; half < COUNT; half += COUNT / 2) out[start + half + thread] = keys[half + thread];
}

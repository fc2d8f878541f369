// An exclusive prefix sum of each run of 512 values, by an up-sweep and a down-sweep in padded local memory.
// GLOBAL: 8388608
// LOCAL: 256
#define PADDED(index) ((index) + ((index) >> 5))
kernel void test(global float *out, global const float *in) {
    local float sums[528];
    int lane = get_local_id(0), base = get_group_id(0) * 512, stride = 1;
    sums[PADDED(lane)] = in[base + lane];
    sums[PADDED(lane + 256)] = in[base + lane + 256];
    for (int count = 256; count > 0; count /= 2, stride *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < count) sums[PADDED(stride * (2 * lane + 2) - 1)] += sums[PADDED(stride * (2 * lane + 1) - 1)];
    }
    if (lane == 0) sums[PADDED(511)] = 0;
    for (int count = 1; count <= 256; count *= 2) {
        stride /= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < count) {
            int left = PADDED(stride * (2 * lane + 1) - 1), right = PADDED(stride * (2 * lane + 2) - 1);
            float carry = sums[left];
            sums[left] = sums[right];
            sums[right] += carry;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[base + lane] = sums[PADDED(lane)];
    out[base + lane + 256] = sums[PADDED(lane + 256)];
}

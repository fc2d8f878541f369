// Sorts each run of 1,024 values in local memory with a bitonic network.
// GLOBAL: 4194304
// LOCAL: 512
kernel void test(global float *out, global const float *in) {
    local float keys[1024];
    uint lane = get_local_id(0), base = get_group_id(0) * 1024;
    keys[lane] = in[base + lane];
    keys[lane + 512] = in[base + lane + 512];
    for (uint size = 2; size <= 1024; size *= 2)
        for (uint stride = size / 2; stride > 0; stride /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint first = 2 * lane - (lane & (stride - 1));
            float low = keys[first], high = keys[first + stride];
            if ((low > high) == ((first & size) == 0)) {
                keys[first] = high;
                keys[first + stride] = low;
            }
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[base + lane] = keys[lane];
    out[base + lane + 512] = keys[lane + 512];
}

// A 4096 x 4096 matrix of 4-bit weights, in blocks with a scale, times four vectors of 8-bit activations.
// GLOBAL: 262144 4
// LOCAL: 64 1
typedef struct {
    float scale;
    uchar nibbles[16];
} Block;
kernel void test(global float *out, global const float *in) {
    local float partial[64];
    uint lane = get_local_id(0), row = get_group_id(0), column = get_global_id(1);
    global const Block *weights = (global const Block *)in + row * 128;
    global const char *activations = (global const char *)(in + 8388608) + column * 4096;
    float sum = 0;
    for (uint block = lane; block < 128; block += 64) {
        int product = 0;
        for (int i = 0; i < 16; i++) {
            int pair = weights[block].nibbles[i];
            product += ((pair & 15) - 8) * activations[block * 32 + i] + ((pair >> 4) - 8) * activations[block * 32 + 16 + i];
        }
        sum += weights[block].scale * product;
    }
    partial[lane] = sum;
    for (uint stride = 32; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < stride) partial[lane] += partial[lane + stride];
    }
    if (lane == 0) out[column * 4096 + row] = partial[0];
}

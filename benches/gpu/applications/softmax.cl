// GELU and then softmax on rows of 1,024 values: tanh, exp, division and two reductions.
// GLOBAL: 4194304
// LOCAL: 256
static float reduce_group(local float *partial, float value, bool is_maximum) {
    uint lane = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    partial[lane] = value;
    for (uint stride = 128; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < stride) partial[lane] = is_maximum ? fmax(partial[lane], partial[lane + stride]) : partial[lane] + partial[lane + stride];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return partial[0];
}
kernel void test(global float *out, global const float *in) {
    local float partial[256];
    float4 x = 8 * vload4(get_global_id(0), in) - 4;
    x = 0.5f * x * (1 + tanh(0.7978846f * (x + 0.044715f * x * x * x)));
    float4 weights = exp(x - reduce_group(partial, fmax(fmax(x.x, x.y), fmax(x.z, x.w)), true));
    vstore4(weights / reduce_group(partial, weights.x + weights.y + weights.z + weights.w, false), get_global_id(0), out);
}

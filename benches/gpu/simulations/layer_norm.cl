// Normalises rows of 1,024 values that are stored as half, and applies SiLU.
// GLOBAL: 4194304
// LOCAL: 256
kernel void test(global float *out, global const ushort4 *in) {
    local float2 partial[256];
    uint lane = get_local_id(0);
    ushort4 bits = in[get_global_id(0)] & (ushort)0xbfff;
    float4 x = vload_half4(0, (half *)&bits);
    partial[lane] = (float2)(x.x + x.y + x.z + x.w, dot(x, x));
    for (uint stride = 128; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < stride) partial[lane] += partial[lane + stride];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float2 moments = partial[0] / 1024;
    x = (x - moments.x) * rsqrt(moments.y - moments.x * moments.x + 1e-5f);
    x /= 1 + exp(-x);
    vstore4(x, get_global_id(0), out);
}

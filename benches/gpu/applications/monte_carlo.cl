// Prices an Asian option: a 64-bit random number generator, the Box-Muller transform, and a sum in double.
// GLOBAL: 1048576
// LOCAL: 256
static float draw_uniform(ulong *state) {
    ulong old = *state;
    *state = old * 6364136223846793005ul + 1442695040888963407ul;
    uint bits = rotate((uint)((old >> 18 ^ old) >> 27), 32 - (uint)(old >> 59));
    return ((bits >> 8) + 1) * 0x1p-24f;
}
kernel void test(global float *out, global const uint *in) {
    ulong state = upsample(in[get_global_id(0)], (uint)get_global_id(0));
    float price = 100;
    double total = 0;
    for (int day = 0; day < 32; day++) {
        float radius = sqrt(-2 * log(draw_uniform(&state)));
        price *= exp(0.0001f + 0.02f * radius * cospi(2 * draw_uniform(&state)));
        total += price;
    }
    out[get_global_id(0)] = fmax(total / 32 - 90, 0.0);
}

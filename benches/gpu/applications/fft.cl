// A Stockham FFT of each run of 512 complex values, with twiddle factors from sincos.
// GLOBAL: 4194304
// LOCAL: 256
kernel void test(global float2 *out, global const float2 *in) {
    local float2 buffers[2][512];
    local float2 *source = buffers[0], *target = buffers[1];
    uint lane = get_local_id(0), base = get_group_id(0) * 512;
    source[lane] = in[base + lane];
    source[lane + 256] = in[base + lane + 256];
    for (uint span = 1; span < 512; span *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint phase = lane & (span - 1);
        float cosine, sine = sincos(-M_PI_F * phase / span, &cosine);
        float2 even = source[lane], odd = source[lane + 256];
        odd = (float2)(odd.x * cosine - odd.y * sine, odd.x * sine + odd.y * cosine);
        target[2 * lane - phase] = even + odd;
        target[2 * lane - phase + span] = even - odd;
        local float2 *previous = source;
        source = target;
        target = previous;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[base + lane] = source[lane];
    out[base + lane + 256] = source[lane + 256];
}

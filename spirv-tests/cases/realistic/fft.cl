// The power spectrum of each work-group's 64 complex samples, by a radix-2 transform in local memory.
// RANDOM: 4096 -1 1
// GLOBAL: 1024
// LOCAL: 32
// ULPS: 16
#define POINTS 64

static float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

static uint reversed(uint index) {
    uint result = 0;
    for (uint bit = 1; bit < POINTS; bit *= 2, index /= 2) result = result << 1 | (index & 1);
    return result;
}

kernel void test(global float *out, global const float2 *in) {
    local float2 data[POINTS];
    uint lane = get_local_id(0);
    size_t base = get_group_id(0) * POINTS;
    for (uint i = lane; i < POINTS; i += POINTS / 2) data[reversed(i)] = in[base + i];
    for (uint span = 1; span < POINTS; span *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint k = lane % span, even = 2 * lane - k;
        float cosine, sine = sincos(-M_PI_F * k / span, &cosine);
        float2 turned = times(data[even + span], (float2)(cosine, sine));
        data[even + span] = data[even] - turned;
        data[even] += turned;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // The noise floor keeps the rounding of a near-empty bin from looking like a difference.
    for (uint i = lane; i < POINTS; i += POINTS / 2) out[base + i] = 10 * log10(dot(data[i], data[i]) + POINTS);
}

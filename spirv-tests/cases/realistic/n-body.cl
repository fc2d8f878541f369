// The potential at each body, and the strength of the pull on it, from the 64 bodies of its work-group.
// RANDOM: 4096 1 9
// GLOBAL: 1024
// LOCAL: 64
// ULPS: 16
#define BODIES 64

kernel void test(global float4 *out, global const float4 *in) {
    local float4 bodies[BODIES];
    float4 self = bodies[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float3 pull = 0;
    float potential = 0;
    for (int i = 0; i < BODIES; i++) {
        float3 apart = bodies[i].xyz - self.xyz;
        float nearness = rsqrt(dot(apart, apart) + 0.25f);
        potential -= bodies[i].w * nearness;
        // Signed terms would cancel, and leave nothing but rounding to compare.
        pull += fabs(apart) * (bodies[i].w * nearness * nearness * nearness);
    }
    out[get_global_id(0)] = (float4)(pull, potential);
}

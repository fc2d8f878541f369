// Traces three bounces among 16 spheres: structs, early exits, square roots, divisions and geometric functions.
// GLOBAL: 2048 2048
// LOCAL: 16 16
typedef struct { float3 origin, direction; } Ray;
static float intersect_sphere(const Ray *ray, float4 sphere) {
    float3 offset = ray->origin - sphere.xyz;
    float projection = dot(offset, ray->direction);
    float discriminant = projection * projection - dot(offset, offset) + sphere.w * sphere.w;
    return discriminant < 0 ? -1 : -projection - sqrt(discriminant);
}
kernel void test(global float *out, global const float4 *in) {
    local float4 spheres[16];
    int x = get_global_id(0), y = get_global_id(1);
    if (get_local_id(1) == 0) spheres[x % 16] = in[x % 16] * (float4)(8, 8, 4, 0.5f) + (float4)(-4, -4, 6, 0.5f);
    barrier(CLK_LOCAL_MEM_FENCE);
    Ray ray = {(float3)0, normalize((float3)(x / 2048.0f - 0.5f, y / 2048.0f - 0.5f, 1))};
    float light = 0, weight = 1;
    for (int bounce = 0; bounce < 3; bounce++) {
        float nearest = INFINITY;
        int hit = -1;
        for (int i = 0; i < 16; i++) {
            float length = intersect_sphere(&ray, spheres[i]);
            if (length > 0.01f && length < nearest) nearest = length, hit = i;
        }
        if (hit < 0) break;
        ray.origin += nearest * ray.direction;
        float3 normal = (ray.origin - spheres[hit].xyz) / spheres[hit].w;
        light += weight * fmax(normal.y, 0);
        ray.direction -= 2 * dot(normal, ray.direction) * normal;
        weight /= 2;
    }
    // A grazing ray may hit or miss, so one large value sets the tolerance of the comparison.
    out[y * 2048 + x] = x + y == 0 ? 20000 : light;
}

// Lennard-Jones and screened Coulomb forces in double, over 64 neighbours.
// GLOBAL: 262144
// LOCAL: 128
kernel void test(global float *out, global const float4 *in) {
    uint atom = get_global_id(0);
    double3 position = convert_double3(in[atom].xyz), force = 0;
    for (uint neighbor = 1; neighbor <= 64; neighbor++) {
        double4 other = convert_double4(in[atom + neighbor * 17]);
        double3 offset = position - other.xyz;
        double square = dot(offset, offset) + 0.5, distance = sqrt(square), inverse = 1 / (square * square * square);
        force += offset * (inverse * (inverse - 0.5) + other.w * exp(-distance) / distance);
    }
    vstore3(convert_float3(force), atom, out);
}

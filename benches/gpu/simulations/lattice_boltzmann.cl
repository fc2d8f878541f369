// One step of a D2Q9 lattice Boltzmann simulation: constant tables, a private array and divisions.
// GLOBAL: 1024 1024
// LOCAL: 128 1
constant int steps_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, steps_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constant float weights[9] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};
kernel void test(global float *restrict out, global const float *restrict in) {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), height = get_global_size(1);
    float populations[9], density = 0;
    float2 velocity = 0;
    for (int i = 0; i < 9; i++) {
        populations[i] = in[(i * height + (y - steps_y[i] + height) % height) * width + (x - steps_x[i] + width) % width];
        density += populations[i];
        velocity += populations[i] * (float2)(steps_x[i], steps_y[i]);
    }
    velocity /= density;
    for (int i = 0; i < 9; i++) {
        float along = 3 * (steps_x[i] * velocity.x + steps_y[i] * velocity.y);
        float equilibrium = weights[i] * density * (1 + along + along * along / 2 - 1.5f * dot(velocity, velocity));
        out[(i * height + y) * width + x] = populations[i] + (equilibrium - populations[i]) / 0.6f;
    }
}

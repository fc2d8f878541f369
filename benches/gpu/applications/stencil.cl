// A seven-point stencil on a 256 x 256 x 256 grid with clamped edges. Each work-item computes 16 planes.
// GLOBAL: 256 256 16
// LOCAL: 32 8 1
static float load_cell(global const float *grid, int x, int y, int z) {
    return grid[(clamp(z, 0, 255) * 256 + clamp(y, 0, 255)) * 256 + clamp(x, 0, 255)];
}
kernel void test(global float *out, global const float *in) {
    int x = get_global_id(0), y = get_global_id(1), first = get_global_id(2) * 16;
    float below = load_cell(in, x, y, first - 1), center = load_cell(in, x, y, first);
    for (int z = first; z < first + 16; z++) {
        float above = load_cell(in, x, y, z + 1);
        float sides = load_cell(in, x - 1, y, z) + load_cell(in, x + 1, y, z) + load_cell(in, x, y - 1, z) + load_cell(in, x, y + 1, z);
        out[(z * 256 + y) * 256 + x] = 0.4f * center + 0.1f * (sides + below + above);
        below = center;
        center = above;
    }
}

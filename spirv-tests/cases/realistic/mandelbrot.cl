// Escape times in double precision: a loop whose length differs from one work-item to the next.
// GLOBAL: 64,64
// LOCAL: 8,8
// REQUIRES: cl_khr_fp64
#pragma OPENCL FP_CONTRACT OFF

kernel void test(global uint *out, global const uint *in) {
    size_t x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    double2 c = (double2)(x * 3.0 / width - 2.25, y * 2.5 / get_global_size(1) - 1.25), z = c;
    uint steps = 1;
    for (; steps < 100; steps++) {
        double2 square = z * z;
        if (square.x + square.y > 4) break;
        z = (double2)(square.x - square.y, 2 * z.x * z.y) + c;
    }
    out[y * width + x] = steps;
}

// Each kind of argument reaches the kernel, from old and new front ends.
// LLVM: 19 22
// RANDOM: 64 -4 4
// GLOBAL: 4,2
// LOCAL: 4,1
// ARG: local 16
// ARG: value 00000007 0003 0000
// ARG: image2d:f32x4[4x2]
// ARG: sampler edge
// ARG: image2d:u32x4[4x2]
typedef struct { int scale; short offset; } Settings;

kernel void test(global float *out, global const float *in, local float *shared, Settings settings,
                 read_only image2d_t source, sampler_t sampler, write_only image2d_t target) {
    int x = get_global_id(0), y = get_global_id(1);
    shared[x] = in[4 * y + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[4 * y + x] = shared[3 - x] * settings.scale;
    out[8 + 4 * y + x] = read_imagef(source, sampler, (int2)(x + settings.offset, y)).z;
    write_imageui(target, (int2)(x, y), (uint4)(x, y, settings.scale, settings.offset));
}

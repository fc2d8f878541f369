// A 5 by 5 binomial blur of an image, sampled with its edge repeated, and packed to bytes.
// RANDOM: 4096
// GLOBAL: 64,64
// LOCAL: 8,8
// ARG: image2d:u32x4[64x64]
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant uint weights[5] = {1, 4, 6, 4, 1};

kernel void test(global uchar4 *out, global const uint *in, read_only image2d_t image) {
    int2 centre = (int2)(get_global_id(0), get_global_id(1) % get_image_height(image));
    uint4 sum = 0;
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++)
            sum += (read_imageui(image, nearest, centre + (int2)(x, y)) >> 24) * weights[x + 2] * weights[y + 2];
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = convert_uchar4_sat((sum + 128) / 256);
}

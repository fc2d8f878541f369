// Resamples an image of RGBA bytes bilinearly, and converts it to luma with saturation and rounding.
// GLOBAL: 4096 4096
// LOCAL: 32 8
kernel void test(global float *out, global const uchar4 *in) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float2 position = convert_float2(pixel) * 0.75f + 0.125f, corner = floor(position), fraction = position - corner;
    global const uchar4 *source = in + (int)corner.y * 4096 + (int)corner.x;
    float4 upper = mix(convert_float4(source[0]), convert_float4(source[1]), fraction.x);
    float4 lower = mix(convert_float4(source[4096]), convert_float4(source[4097]), fraction.x);
    int4 color = convert_int4(convert_uchar4_sat_rte(mix(upper, lower, fraction.y) * 1.25f));
    out[pixel.y * 4096 + pixel.x] = (77 * color.x + 150 * color.y + 29 * color.z + 128) >> 8;
}

// A 7 x 7 filter on a 4096 x 4096 image of RGBA bytes, from a tile in local memory, followed by gamma correction.
// GLOBAL: 4096 4096
// LOCAL: 16 16
constant float weights[7] = {0.03f, 0.11f, 0.22f, 0.28f, 0.22f, 0.11f, 0.03f};
kernel void test(global float *out, global const uchar4 *in) {
    local uchar4 tile[22][22];
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 16 - 3, top = get_group_id(1) * 16 - 3;
    for (int i = y * 16 + x; i < 22 * 22; i += 256)
        tile[i / 22][i % 22] = in[clamp(top + i / 22, 0, 4095) * 4096 + clamp(left + i % 22, 0, 4095)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 color = 0;
    for (int row = 0; row < 7; row++)
        for (int column = 0; column < 7; column++) color += weights[row] * weights[column] * convert_float4(tile[y + row][x + column]);
    out[get_global_id(1) * 4096 + get_global_id(0)] = powr(dot(color.xyz, (float3)(0.2126f, 0.7152f, 0.0722f)) / 255, 2.2f);
}

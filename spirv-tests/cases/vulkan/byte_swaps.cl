// Each way to swap two bytes, and operands that only seem to have no bit in common.
// IN: 91b72265 0000ffff
kernel void test(global uint *out, global ushort *in) {
    ushort x = in[0];
    ushort2 pair = vload2(0, in);
    out[0] = (ushort)(x << 8 | x >> 8);
    out[1] = (x & 0xff) << 8 ^ (x >> 8 & 0xff);
    out[2] = rotate(in[1], (ushort)8);
    out[3] = as_uint(pair << (ushort2)8 | pair >> (ushort2)8);
    out[4] = in[2] << 7 | in[2] >> 8;
    out[5] = (ushort)(in[1] << 8 | (short)in[1] >> 8);
}

// Integers of 8 and 16 bits as floats, with the extremes of each type, and a mask that is one bit too wide for that form.
// IN: ff807f00 8000ffff 7fff0000 ffffffff
kernel void test(global float *out, global uint *in) {
    vstore4(convert_float4(as_uchar4(in[0])), 0, out);
    vstore4(convert_float4(as_char4(in[0])), 1, out);
    vstore4(convert_float4(as_ushort4(vload2(0, in + 1))), 2, out);
    vstore4(convert_float4(as_short4(vload2(0, in + 1))), 3, out);
    out[16] = in[3] >> 24;
    out[17] = (int)in[3] >> 24;
    out[18] = in[3] & 0x1ffff;
    out[19] = (long)(upsample(in[1], in[3]) >> 48);
}

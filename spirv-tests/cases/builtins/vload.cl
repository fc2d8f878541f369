// Vector loads and stores step by their lanes, except that aligned ones of three halves step by four.
// RANDOM: 32 -100 100
// WORDS: 256
constant short table[] = {1, -2, 3, -4, 5, -6, 7, -8};

kernel void test(global float *out, global float *in) {
  float own[8];
  vstore8(vload8(1, in + 1), 0, own);
  vstore3(vload3(1, own), 1, out);
  vstore2(convert_float2(vload2(3, table)), 0, out);
  vstore16(vload16(0, (global uchar *)in + 3), 2, (global uchar *)out);
  global half *h = (global half *)(out + 16);
  vstore_half(in[0], 0, h);
  vstore_half_rtz(in[1], 1, h);
  vstore_half_rtp(in[2], 2, h);
  vstore_half3_rtn(vload3(1, in), 1, h);
  vstorea_half3(vload3(2, in), 2, h);
  vstorea_half4_rte(vload4(3, in), 3, h);
  vstore_half8(vload8(2, in), 2, h);
  out[40] = vload_half(1, h);
  vstore3(vload_half3(1, h), 14, out);
  vstore3(vloada_half3(2, h), 15, out);
  vstore8(vloada_half8(2, h), 6, out);
}

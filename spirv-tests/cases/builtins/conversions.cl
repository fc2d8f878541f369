// Saturation between every pair of integer types, and each rounding mode.
// IN: 80000000 7fffffff ffffff80 00000080  01000001 feffffff 0000ffff 00000007
// IN: 40200000 c0200000 40600000 c3968000  4f800000 cf800000 7fc00000 43968000
// WORDS: 2048
// REQUIRES: cl_khr_fp64
#define TO(T, x) *out++ = convert_long8(convert_##T##8_sat(x));
#define FROM(x) TO(char, x) TO(uchar, x) TO(short, x) TO(ushort, x) TO(int, x) TO(uint, x) TO(long, x) TO(ulong, x)
#define ROUND(mode)                                                           \
  *out++ = convert_long8(convert_int8_sat_##mode(f));                         \
  *out++ = convert_long8(convert_uchar8_sat_##mode(f));                       \
  *out++ = convert_long8(as_int8(convert_float8_##mode(n)));                  \
  *out++ = convert_long8(as_int8(convert_float8_##mode(as_uint8(n))));        \
  *out++ = convert_long8(as_int8(convert_float8_##mode(convert_double8(n)))); \
  *out++ = convert_long8(convert_short8_##mode(n));

kernel void test(global long8 *out, global int8 *in) {
  int8 n = in[0];
  float8 f = as_float8(in[1]);
  FROM(convert_char8(n)) FROM(convert_uchar8(n)) FROM(convert_short8(n)) FROM(convert_ushort8(n))
  FROM(n) FROM(as_uint8(n)) FROM(convert_long8(n) * 3) FROM(convert_ulong8(n))
  ROUND(rte) ROUND(rtz) ROUND(rtp) ROUND(rtn)
}

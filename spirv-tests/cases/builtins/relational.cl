// True is 1 in a scalar and -1 in a vector, whose lanes are as wide as the arguments'.
// IN: 7fc00000 7f800000 80000001 3f800000  3f800000 7f800000 00000000 bf800000
// WORDS: 512
// REQUIRES: cl_khr_fp64
#define BOTH(f, ...) {                                                  \
    { float4 x = in[0], y = in[1]; *out++ = f(__VA_ARGS__); }           \
    { double2 x = convert_double2(in[0].xw), y = convert_double2(in[1].xw); *out++ = as_int4(f(__VA_ARGS__)); } \
    for (int i = 0; i < 4; i++) { float x = in[0][i], y = in[1][i]; (*out)[i] = f(__VA_ARGS__); }               \
    out++;                                                              \
  }

kernel void test(global int4 *out, global float4 *in) {
  BOTH(isequal, x, y) BOTH(isnotequal, x, y) BOTH(isgreater, x, y) BOTH(isgreaterequal, x, y) BOTH(isless, x, y)
  BOTH(islessequal, x, y) BOTH(islessgreater, x, y) BOTH(isordered, x, y) BOTH(isunordered, x, y)
  BOTH(isfinite, x) BOTH(isinf, x) BOTH(isnan, x) BOTH(isnormal, x) BOTH(signbit, x)
  int4 n = as_int4(in[0]);
  *out++ = (int4)(any(n), all(n), any(n.xy), all(n.zz));
  *out++ = (int4)(any(n.x), all(n.z), any(as_char16(n)), all(as_long2(n)));
  *out++ = as_int4(select(in[0], in[1], n));
  *out++ = as_int(select(in[0].w, in[1].w, n.x));
  *out++ = shuffle(n, (uint4)(3, 2, 1, 0));
  *out++ = shuffle2(n.xy, n.zw, as_uint4(n) + (uint4)(3, 2, 0, 0));
}

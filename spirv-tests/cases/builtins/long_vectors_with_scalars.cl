// A scalar operand applies to every lane of a vector of 8 or 16.
// RANDOM: 32 0.1 0.9
// WORDS: 128
kernel void test(global float16 *out, global float16 *in) {
  float16 x = in[0];
  float s = in[1].x;
  out[0] = ldexp(x, (int)(10 * s));
  out[1] = fmax(x, s);
  out[2] = clamp(x, 0.3f, 0.3f + s);
  out[3] = (float16)(step(s, x.lo), convert_float8(min(convert_int8(100 * x.hi), 50)));
}

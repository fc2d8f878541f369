// Math, common and geometric functions, with scalars for vectors and results through each kind of pointer.
// RANDOM: 16 0.1 0.9
// WORDS: 512
// ULPS: 4
kernel void test(global float4 *out, global float4 *in) {
  float4 x = in[0], y = in[1], z = in[2], whole;
  float s = in[3].x;
  int4 n;
  local int4 shared;
#define ONE(f) *out++ = f(x);
#define TWO(f) *out++ = f(x, y);
  ONE(acos) ONE(acospi) ONE(asin) ONE(asinh) ONE(asinpi) ONE(atan) ONE(atanh) ONE(atanpi) ONE(cbrt) ONE(ceil) ONE(cos)
  ONE(cosh) ONE(cospi) ONE(erf) ONE(erfc) ONE(exp) ONE(exp2) ONE(exp10) ONE(expm1) ONE(floor) ONE(lgamma) ONE(log)
  ONE(log2) ONE(log10) ONE(log1p) ONE(logb) ONE(rint) ONE(round) ONE(rsqrt) ONE(sin) ONE(sinh) ONE(sinpi) ONE(sqrt)
  ONE(tan) ONE(tanh) ONE(tanpi) ONE(tgamma) ONE(trunc) ONE(degrees) ONE(radians) ONE(sign) ONE(normalize)
  ONE(native_sqrt) ONE(length)
  TWO(atan2) TWO(atan2pi) TWO(fdim) TWO(fmax) TWO(fmin) TWO(fmod) TWO(hypot) TWO(maxmag) TWO(minmag) TWO(nextafter)
  TWO(pow) TWO(powr) TWO(remainder) TWO(max) TWO(min) TWO(step) TWO(dot) TWO(distance)
  *out++ = copysign(x, -y) + fabs(-z) + dot(x.x, s);
  // The addends absorb the larger errors that OpenCL allows these two.
  *out++ = half_exp(x) + 4096;
  *out++ = cross(x, y) + 2;
  *out++ = fma(x, y, z);
  *out++ = fmax(x, s) + 2 * fmin(y, s) + 4 * max(z, s);
  *out++ = clamp(x, 0.3f, 0.6f);
  *out++ = mix(x, y, s);
  *out++ = step(s, x);
  *out++ = smoothstep(0.2f, 0.8f, x);
  *out++ = ldexp(x, 3) + ldexp(y, (int4)(1, 2, 3, 4));
  *out++ = pown(x, (int4)(3)) + rootn(y, (int4)(3));
  *out++ = fract(10 * x, &whole);
  *out++ = whole;
  out[0] = sincos(x, out + 1);
  out[2] = modf(10 * y, out + 3);
  out[4] = frexp(100 * x, &n);
  out[5] = remquo(10 * x, y, &shared);
  out[6] = convert_float4(n + 16 * (shared & 7) + 256 * ilogb(z));
  out[7] = nan(as_uint4(x));
}

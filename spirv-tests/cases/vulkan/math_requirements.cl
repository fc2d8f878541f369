// The `float` functions need no memory, no `double` and no narrow integers.
// FLAGS: --target-env vulkan1.3
// CHECK-NOT: OpCapability (Float64|Int8|Int16)
// CHECK-NOT: OpVariable .* Function
kernel void chain(global float *data, global int *n) {
  float x = data[0], y = data[1];
  x = tan(sin(x)) + pow(x, y) + tgamma(y) + lgamma(x) + erfc(x) + atan2(x, y) + rootn(x, *n) + cbrt(y);
  data[0] = fma(fmod(x, y), remainder(x, y), ldexp(x, *n)) + hypot(x, y) + asinh(x);
}

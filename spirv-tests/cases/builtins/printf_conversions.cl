// IN: fffffff9 3fc00000 00000141
// PRINTS: [-7] [  -7] [-7  ] [-007] [+321] [ 321] [00321] [37777777771] [4294967289] [0X141] [0501]
// PRINTS: [65] [-7] [65529] [-7696581394432] [fffff90000000000]
// PRINTS: [1.500000] [1.5e+00] [1.500000E+00] [1.5] [1.50000] [0x1.8p+0] [  -1.50] [2] [1.5E-10]
// PRINTS: [inf] [-INF] [0.10000000000000001]
// PRINTS: [A] [  A] [text] [  te] [text  ] [100%]
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void test(global int *out, global int *in) {
  int a = in[0], b = in[2];
  float x = as_float(in[1]);
  printf("[%d] [%4i] [%-4d] [%04d] [%+d] [% d] [%.5d] [%o] [%u] [%#X] [%#o]\n", a, a, a, a, b, b, b, a, a, b, b);
  printf("[%hhd] [%hd] [%hu] [%ld] [%lx]\n", b, a, a, a * (1L << 40), a * (1L << 40));
  printf("[%f] [%.1e] [%E] [%g] [%#g] [%a] [%7.2f] [%.0f] [%G]\n", x, x, x, x, x, x, -x, x, x * 1e-10f);
  printf("[%f] [%F] [%.17g]\n", x * INFINITY, -x * INFINITY, 0.1);
  printf("[%c] [%3c] [%s] [%4.2s] [%-6s] [100%%]\n", b, b, "text", "text", "text");
}

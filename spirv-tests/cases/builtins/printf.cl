// IN: fffffff9 3fc00000
// PRINTS: -7 0xfffffff9 1.50 text
// PRINTS: 1,2,-7,4 1099511627776 x
kernel void test(global int *out, global int *in) {
  out[0] = printf("%d %#x %.2f %s\n", in[0], in[0], as_float(in[1]), "text");
  printf("%v4hld %ld %c\n", (int4)(1, 2, in[0], 4), 1L << 40, 'x');
}

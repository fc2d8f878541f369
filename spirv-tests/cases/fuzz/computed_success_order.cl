// The order of an exchange that succeeds is computed, and that of one that fails is a constant.
// IN: 00000004 00000007
// OUT: 00000007 00000001 00000000 00000007
kernel void test(global int *out, global int *in) {
  global atomic_int *object = (global atomic_int *)out;
  memory_order order = in[0];
  int expected = 0;
  out[1] = atomic_compare_exchange_strong_explicit(object, &expected, in[1], order, memory_order_acquire);
  out[2] = atomic_compare_exchange_strong_explicit(object, &expected, 9, order, memory_order_acquire);
  out[3] = expected;
}

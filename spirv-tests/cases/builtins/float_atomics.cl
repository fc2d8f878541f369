// Sums of small integer values, which are exact in any order.
// FLAGS: --spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max
// REQUIRES: cl_ext_float_atomics
// GLOBAL: 16
// OUT: 42f00000 c2f00000 c0a00000 41200000
kernel void test(global atomic_float *out, global int *in) {
  float x = get_global_id(0);
  atomic_fetch_add(out, x);
  atomic_fetch_sub_explicit(out + 1, x, memory_order_relaxed);
  atomic_fetch_min(out + 2, x - 5);
  atomic_fetch_max(out + 3, x - 5);
}

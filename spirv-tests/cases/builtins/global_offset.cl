// GLOBAL: 2,2,2
// LOCAL: 2,1,2
// OFFSET: 100,2000,30000
__attribute__((noinline)) uint4 get_ids(void) {
  return (uint4)(get_global_id(0), get_global_id(1), get_global_id(2), get_group_id(1));
}

kernel void test(global uint4 *out, global uint *in) {
  out[2 * get_global_linear_id()] = get_ids();
  out[2 * get_global_linear_id() + 1] = (uint4)(get_global_offset(0), get_global_offset(in[0] + 2), get_global_id(1), 0);
}

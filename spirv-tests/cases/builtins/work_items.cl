// Dimensions are constant, dynamic and out of range.
// GLOBAL: 4,3,2
// LOCAL: 2,3,1
// WORDS: 1600
// IN: 00000000 00000001 00000002
kernel void test(global uint *out, global uint *in) {
  out += 64 * get_global_linear_id();
  for (int i = 0; i < 3; i++) {
    uint d = in[i];
    *out++ = get_global_id(d);
    *out++ = get_global_size(d);
    *out++ = get_global_offset(d);
    *out++ = get_local_id(d);
    *out++ = get_local_size(d);
    *out++ = get_enqueued_local_size(d);
    *out++ = get_group_id(d);
    *out++ = get_num_groups(d);
  }
  *out++ = get_global_id(1) + 10 * get_local_size(0) + 100 * get_group_id(2);
  *out++ = get_work_dim();
  *out++ = get_local_linear_id();
}

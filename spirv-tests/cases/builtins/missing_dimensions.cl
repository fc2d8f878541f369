// A dimension past the third has a size of 1 and an id of 0.
// GLOBAL: 2
// IN: 00000003 ffffffff
// OUT: 00000001 00000000 00000001 00000000 00000001 00000000
kernel void test(global uint *out, global uint *in) {
  if (get_global_id(0) == 0) return;
  out[0] = get_global_size(3);
  out[1] = get_global_id(7);
  out[2] = get_num_groups(in[0]);
  out[3] = get_local_id(in[0]);
  out[4] = get_local_size(in[1]);
  out[5] = get_global_id(in[1]);
}

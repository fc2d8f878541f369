// GLOBAL: 4,2,2
// LOCAL: 2,2,2
// RANDOM: 16
// WORDS: 256
kernel void test(global int *out, global int *in) {
  int x = in[get_global_linear_id()];
  out += 16 * get_global_linear_id();
  *out++ = !!work_group_all(x != 7) + 2 * !!work_group_any(x == 7);
  *out++ = work_group_broadcast(x, 1, 0, 1);
  *out++ = work_group_reduce_add(x);
  *out++ = work_group_reduce_min(x);
  *out++ = work_group_reduce_min((uint)x);
  *out++ = work_group_reduce_max((float)(x >> 8));
  *out++ = work_group_scan_inclusive_add(x);
  *out++ = work_group_scan_exclusive_add((long)x) >> 16;
  *out++ = work_group_scan_inclusive_max((uint)x);
  *out++ = work_group_scan_exclusive_min(x);
}

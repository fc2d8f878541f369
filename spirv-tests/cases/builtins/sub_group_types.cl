// Narrow, wide and vector values, in a work-group whose last subgroup is partial.
// OPTIONS: -cl-std=CL2.0
// REQUIRES: cl_khr_subgroup_extended_types cl_khr_subgroup_shuffle cl_khr_subgroup_non_uniform_arithmetic
// GLOBAL: 20
// LOCAL: 20
// RANDOM: 20
// WORDS: 640
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__attribute__((intel_reqd_sub_group_size(8))) kernel void test(global long *out, global int *in) {
  int x = in[get_global_id(0)], lane = get_sub_group_local_id();
  out += 16 * get_global_id(0);
  *out++ = get_sub_group_size() + 16 * get_max_sub_group_size() + 256 * get_enqueued_num_sub_groups();
  *out++ = sub_group_reduce_add((char)x);
  *out++ = sub_group_scan_exclusive_min((short)x);
  *out++ = sub_group_scan_inclusive_max((uchar)x);
  *out++ = sub_group_reduce_min((long)x << 20);
  *out++ = as_long(sub_group_scan_exclusive_max((double)x));
  *out++ = sub_group_reduce_add((float)(x & 255));
  *out++ = sub_group_shuffle((ulong)x << 17, lane ^ 3);
  short8 vector = sub_group_broadcast((short8)(x, 1, 2, x >> 3, 4, 5, 6, x >> 7), in[0] & 3);
  *out++ = as_long(vector.lo) ^ as_long(vector.hi);
  *out++ = x & 1 ? sub_group_non_uniform_scan_exclusive_add(x >> 4) : sub_group_non_uniform_reduce_or(x);
}

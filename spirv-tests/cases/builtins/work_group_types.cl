// A work-group of several subgroups, of which the last is partial. The functions are also called in a loop and from a
// function that is not inlined.
// GLOBAL: 14,3
// LOCAL: 7,3
// RANDOM: 64
// WORDS: 1024
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__attribute__((noinline)) long sum_preceding(long x) { return work_group_scan_exclusive_add(x); }

kernel void test(global long *out, global int *in) {
  int x = in[get_global_linear_id()];
  out += 12 * get_global_linear_id();
  *out++ = sum_preceding((long)x << 8);
  *out++ = work_group_reduce_max((ulong)x * 0x10001);
  *out++ = as_long(work_group_scan_exclusive_max((double)x));
  *out++ = as_int(work_group_scan_exclusive_min((float)x));
  *out++ = work_group_scan_inclusive_add((float)(x & 255));
  *out++ = work_group_scan_exclusive_max((long)x);
  *out++ = as_long(work_group_broadcast((double)x, 6, 1));
  *out++ = !!work_group_any(x % 16 == 3) + 2 * !!work_group_all(x % 32 != 0);
  for (int i = 0; i < 3; i++) *out++ = x = work_group_reduce_add(x >> 6) ^ work_group_scan_inclusive_min(x);
}

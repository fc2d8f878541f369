// The atomics of OpenCL C 1.x, in global and local memory.
// OPTIONS: -cl-std=CL1.2
// GLOBAL: 32
// LOCAL: 8
// RANDOM: 32
// REQUIRES: cl_khr_int64_base_atomics cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void test(global int *out, global int *in) {
  local int sum;
  int x = in[get_global_id(0)];
  if (get_local_id(0) == 0) atomic_xchg(&sum, 5);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&sum, x);
  atomic_sub(out, x);
  atomic_inc(out + 1);
  atomic_dec(out + 2);
  atomic_min(out + 3, x);
  atomic_max(out + 4, x);
  atomic_max((global uint *)out + 5, (uint)x);
  atomic_or(out + 6, x & 0x10101010);
  atomic_xor(out + 7, x);
  atom_add((global long *)out + 4, (long)x);
  atom_min((global long *)out + 5, (long)x);
  atom_max((global ulong *)out + 6, (ulong)x);
  for (int old = 0, seen; (seen = atomic_cmpxchg(out + 14, old, old + 3)) != old;) old = seen;
  atomic_xchg((global float *)out + 15, 1.5f);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  out[16 + get_group_id(0)] = sum;
}

// Atomics of 32 and 64 bits and byte stores share local memory, which is reached through generic pointers too.
// REQUIRES: cl_khr_int64_base_atomics cl_khr_int64_extended_atomics
// RANDOM: 32
// GLOBAL: 32
// LOCAL: 32
typedef struct { atomic_ulong sum; atomic_uint count; atomic_int maximum; uchar flags[32]; } Totals;

__attribute__((noinline)) void accumulate(Totals *totals, uint id, uint value) {
  atomic_fetch_add_explicit(&totals->sum, (ulong)value << 8, memory_order_relaxed, memory_scope_work_group);
  atomic_fetch_max_explicit(&totals->maximum, (int)value, memory_order_acq_rel, memory_scope_work_group);
  uint count = atomic_load_explicit(&totals->count, memory_order_acquire, memory_scope_work_group);
  while (!atomic_compare_exchange_weak(&totals->count, &count, count + id)) {}
  totals->flags[id] = value;
}

kernel void test(global uint *out, global const uint *in) {
  local Totals totals;
  uint id = get_local_id(0);
  if (id < 4) ((local uint *)&totals)[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  accumulate(&totals, id, in[id]);
  accumulate((global Totals *)(out + 16), id, ~in[id]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < 12) out[id] = ((local uint *)&totals)[id];
}

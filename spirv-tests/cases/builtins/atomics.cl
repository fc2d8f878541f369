// The atomics of OpenCL C 2.0. A failed exchange writes back what it found, wherever the expected value is.
// BROKEN-ON: pocl its library lacks exchanges whose expected value is in global memory
// GLOBAL: 16
// LOCAL: 4
// RANDOM: 16
// WORDS: 256
kernel void test(global int *out, global int *in) {
  global atomic_int *shared = (global atomic_int *)out;
  int id = get_global_id(0), x = in[id];
  atomic_fetch_add(shared, x);
  atomic_fetch_sub_explicit(shared + 1, x, memory_order_relaxed);
  atomic_fetch_min_explicit(shared + 2, x, memory_order_acq_rel, memory_scope_device);
  atomic_fetch_max((global atomic_uint *)shared + 3, (uint)x);
  atomic_fetch_xor(shared + 4, x);
  int expected = atomic_load_explicit(shared + 5, memory_order_acquire);
  while (!atomic_compare_exchange_weak(shared + 5, &expected, expected + x)) {}
  if (!atomic_flag_test_and_set((global atomic_flag *)shared + 6)) atomic_fetch_add(shared + 7, 1);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);

  global int *own = out + 16 + 8 * id;
  global atomic_float *real = (global atomic_float *)own;
  atomic_init(real, 1.0f);
  float guess = 2.0f;
  own[1] = atomic_compare_exchange_strong(real, &guess, 3.0f);
  own[2] = atomic_compare_exchange_strong(real, &guess, 4.0f) + 2 * (guess == 1.0f);
  own[3] = atomic_compare_exchange_strong_explicit((global atomic_int *)own, own + 4, 9, memory_order_acq_rel,
                                                   memory_order_acquire, memory_scope_work_group);
  own[5] = atomic_compare_exchange_strong((global atomic_int *)own, own + 4, x);
  atomic_store((global atomic_float *)own + 6, 7.0f);
  own[7] = atomic_exchange((global atomic_float *)own + 6, 8.0f);
  atomic_flag_clear((global atomic_flag *)own + 1);
}

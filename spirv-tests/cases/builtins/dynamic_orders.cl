// Orders, scopes and fence flags that are known only at run time.
// GLOBAL: 8
// LOCAL: 8
// IN: 00000005 00000002 00000003 00000001
kernel void test(global int *out, global int *in) {
  local int shared[8];
  int id = get_local_id(0);
  memory_order order = in[0];
  memory_scope scope = in[1];
  shared[id] = 3 * id;
  work_group_barrier(in[2], (memory_scope)in[3]);
  atomic_fetch_add_explicit((global atomic_int *)out, shared[7 - id] * id, order, scope);
  atomic_work_item_fence(in[2], order, scope);
  atomic_store_explicit((global atomic_int *)out + 1 + id, id, order, scope);
  out[9 + id] = atomic_load_explicit((global atomic_int *)out + 1 + id, order, scope);
}

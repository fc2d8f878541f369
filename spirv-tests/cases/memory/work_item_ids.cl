// Every work-item function in three dimensions, in the kernel and in a function that it calls.
// GLOBAL: 4,6,2
// LOCAL: 2,3,1
// WORDS: 384
#define DESCRIBE(dimension) \
  (get_global_id(dimension) | get_local_id(dimension) << 4 | get_group_id(dimension) << 8 | \
   get_global_size(dimension) << 12 | get_local_size(dimension) << 16 | get_num_groups(dimension) << 20 | \
   get_enqueued_local_size(dimension) << 24 | get_global_offset(dimension) << 28)

__attribute__((noinline)) uint describe_dimension(uint dimension) { return DESCRIBE(dimension); }

kernel void test(global uint *out, global const uint *in) {
  out += 8 * get_global_linear_id();
  vstore3((uint3)(DESCRIBE(0), DESCRIBE(1), DESCRIBE(2)), 0, out);
  for (uint dimension = 0; dimension < 3; dimension++) out[3 + dimension] = describe_dimension(dimension + in[0]);
  out[6] = get_work_dim();
  out[7] = get_local_linear_id();
}

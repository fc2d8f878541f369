// The subgroup variables by themselves, with no instruction that needs their capability.
// OPTIONS: -cl-std=CL2.0
// GLOBAL: 16
// LOCAL: 16
__attribute__((intel_reqd_sub_group_size(8))) kernel void test(global int *out, global int *in) {
  out[get_global_id(0)] = get_sub_group_local_id() + 16 * get_sub_group_id();
}

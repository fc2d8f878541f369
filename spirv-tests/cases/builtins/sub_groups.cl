// OPTIONS: -cl-std=CL2.0
// FLAGS: --spirv-max-version=1.4
// REQUIRES: cl_khr_subgroup_ballot cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative
// REQUIRES: cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_clustered_reduce
// GLOBAL: 16
// LOCAL: 16
// RANDOM: 16
// WORDS: 512
__attribute__((intel_reqd_sub_group_size(8))) kernel void test(global int *out, global int *in) {
  int x = in[get_global_id(0)], lane = get_sub_group_local_id();
  out += 32 * get_global_id(0);
  *out++ = lane + 16 * get_sub_group_id() + 256 * get_sub_group_size() + 65536 * get_num_sub_groups();
  *out++ = get_sub_group_lt_mask().x + 256 * get_sub_group_eq_mask().x;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  *out++ = !!sub_group_all(x) + 2 * !!sub_group_any(x == 7) + 4 * !!sub_group_elect();
  *out++ = !!sub_group_non_uniform_all(x > 0) + 2 * !!sub_group_non_uniform_all_equal(x);
  *out++ = sub_group_broadcast(x, 3);
  *out++ = sub_group_non_uniform_broadcast(x, 2) - sub_group_non_uniform_broadcast(x, in[0] & 7);
  *out++ = sub_group_broadcast_first(x);
  *out++ = sub_group_reduce_min(x);
  *out++ = sub_group_scan_inclusive_max((uint)x);
  *out++ = sub_group_scan_exclusive_add(x);
  *out++ = sub_group_shuffle(x, 7 - lane) + 3 * sub_group_shuffle_xor(x, 1);
  int up = sub_group_shuffle_up(x, 1), down = sub_group_shuffle_down(x, 2);
  *out++ = lane > 0 && lane < 6 ? up - down : 0;
  uint4 ballot = sub_group_ballot(x & 16);
  *out++ = ballot.x;
  *out++ = sub_group_ballot_bit_count(ballot) + 16 * sub_group_ballot_exclusive_scan(ballot);
  *out++ = sub_group_ballot_find_lsb(ballot | 128) + 16 * sub_group_ballot_find_msb(ballot | 1);
  *out++ = !!sub_group_inverse_ballot(ballot) + 2 * !!sub_group_ballot_bit_extract(ballot, 2);
  *out++ = sub_group_non_uniform_reduce_mul(x | 1);
  *out++ = sub_group_non_uniform_scan_inclusive_xor(x);
  *out++ = !!sub_group_non_uniform_scan_inclusive_logical_and(x & 6);
  *out++ = sub_group_clustered_reduce_add(x, 2) + sub_group_clustered_reduce_max((uint)x, 4);
}

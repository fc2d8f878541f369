// FLAGS: --spirv-ext=+SPV_INTEL_subgroups
// CLANG: -cl-no-stdinc -include opencl-c.h
// REQUIRES: cl_intel_subgroups cl_intel_subgroups_short
// GLOBAL: 8
// LOCAL: 8
// RANDOM: 64
// WORDS: 128
__attribute__((intel_reqd_sub_group_size(8))) kernel void test(global uint *out, global uint *in) {
  uint2 x = intel_sub_group_block_read2(in);
  uint lane = get_sub_group_local_id();
  uint4 moved = (uint4)(intel_sub_group_shuffle(x.x, 7 - lane), intel_sub_group_shuffle_down(x.x, x.y, 3),
                        intel_sub_group_shuffle_up(x.x, x.y, 3), intel_sub_group_shuffle_xor(x.y, 5));
  intel_sub_group_block_write4(out, moved);
  intel_sub_group_block_write_us2((global ushort *)(out + 32), intel_sub_group_block_read_us2((global ushort *)in).yx);
}

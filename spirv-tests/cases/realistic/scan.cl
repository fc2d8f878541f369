// An exclusive prefix sum of each work-group's 128 values: a sweep up a tree, then one down.
// RANDOM: 4096
// GLOBAL: 2048
// LOCAL: 64
// ARG: local 512
kernel void test(global uint *out, global const uint *in, local uint *tree) {
    uint lane = get_local_id(0), count = 2 * get_local_size(0);
    vstore2(vload2(get_global_id(0), in), lane, tree);
    for (uint step = 1; step < count; step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint right = (2 * lane + 2) * step - 1;
        if (right < count) tree[right] += tree[right - step];
    }
    if (lane == 0) tree[count - 1] = 0;
    for (uint step = count / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint right = (2 * lane + 2) * step - 1;
        if (right < count) {
            uint left = tree[right - step];
            tree[right - step] = tree[right];
            tree[right] += left;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore2(vload2(lane, tree), get_global_id(0), out);
}

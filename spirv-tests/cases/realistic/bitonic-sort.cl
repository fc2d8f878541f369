// Each work-group sorts its 128 signed keys with a bitonic network.
// RANDOM: 4096
// GLOBAL: 2048
// LOCAL: 64
#define KEYS 128

static void order(local int *low, local int *high, bool ascending) {
    if ((*low > *high) == ascending) {
        int kept = *low;
        *low = *high;
        *high = kept;
    }
}

kernel void test(global int *out, global const int *in) {
    local int keys[KEYS];
    uint lane = get_local_id(0);
    size_t base = get_group_id(0) * KEYS;
    event_t loaded = async_work_group_copy(keys, in + base, KEYS, 0);
    wait_group_events(1, &loaded);
    for (uint run = 2; run <= KEYS; run *= 2) {
        for (uint stride = run / 2; stride > 0; stride /= 2) {
            uint low = 2 * lane - (lane & (stride - 1));
            order(&keys[low], &keys[low + stride], (low & run) == 0);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    for (uint i = lane; i < KEYS; i += get_local_size(0)) out[base + i] = keys[i];
}

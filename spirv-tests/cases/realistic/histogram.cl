// A histogram of bytes: each work-group counts in local memory, then adds its counts to the total.
// RANDOM: 4096
// GLOBAL: 1024
// LOCAL: 64
#define BINS 256

kernel void test(global uint *out, global const uchar4 *in) {
    local uint counts[BINS];
    size_t lane = get_local_id(0), lanes = get_local_size(0), items = get_global_size(0);
    for (size_t bin = lane; bin < BINS; bin += lanes) counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = get_global_id(0); i < 4 * items; i += items) {
        uchar4 bytes = in[i];
        atomic_inc(&counts[bytes.x]);
        atomic_inc(&counts[bytes.y]);
        atomic_inc(&counts[bytes.z]);
        atomic_inc(&counts[bytes.w]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t bin = lane; bin < BINS; bin += lanes)
        if (counts[bin] != 0) atomic_add(&out[bin], counts[bin]);
}

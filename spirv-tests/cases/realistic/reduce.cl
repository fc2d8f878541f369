// Each work-group finds the sum, the least value and its position, by a tree in local memory.
// RANDOM: 4096
// GLOBAL: 4096
// LOCAL: 64
#define GROUP 64

typedef struct {
    ulong sum;
    uint least, at;
} Summary;

static Summary combine(Summary a, Summary b) {
    bool first = a.least < b.least || (a.least == b.least && a.at < b.at);
    return (Summary){a.sum + b.sum, first ? a.least : b.least, first ? a.at : b.at};
}

kernel void test(global Summary *out, global const uint *in) {
    local Summary partial[GROUP];
    uint lane = get_local_id(0), i = get_global_id(0);
    partial[lane] = (Summary){in[i], in[i], i};
    for (uint stride = GROUP / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < stride) partial[lane] = combine(partial[lane], partial[lane + stride]);
    }
    if (lane == 0) out[get_group_id(0)] = partial[0];
}

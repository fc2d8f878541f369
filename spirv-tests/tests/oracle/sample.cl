// What each version of clang writes in its own way: handles, constant expressions, intrinsics and debug info.
typedef struct node {
    int key;
    float4 weight;
    union { uint bits; float real; } tag;
    global struct node *next;
} node;

enum mode { FIRST = -1, SECOND = 7 };

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant short table[2][3] = {{1, -2, 3}, {4, 5, 600}};
constant short *constant middle = &table[1][1];
global atomic_int visits;

static node heavier(node first, node second) {
    return first.weight.x > second.weight.y ? first : second;
}

kernel __attribute__((reqd_work_group_size(8, 1, 1))) __attribute__((vec_type_hint(uint4)))
void walk(global node *nodes, read_only image2d_t image, global float *restrict out, enum mode mode, int count) {
    local float shared[8];
    int history[5] = {0};
    size_t id = get_global_id(0);
    node best = nodes[id];
#pragma unroll 2
    for (int step = 0; step < count && best.next; ++step) {
        best = heavier(best, *best.next);
        history[step % 5] += abs(best.key) + *middle;
    }
    switch (mode) {
    case FIRST: best.weight = read_imagef(image, nearest, (int2)(id, count)).wzyx; break;
    case SECOND: best.tag.bits = rotate(best.tag.bits, 3u); break;
    default: printf("%d: %v4hlf\n", history[count & 3], best.weight);
    }
    event_t copied = async_work_group_copy(shared, out, 8, 0);
    wait_group_events(1, &copied);
    atomic_fetch_add_explicit(&visits, 1, memory_order_relaxed, memory_scope_device);
    out[id] = best.tag.real * best.weight.z + shared[id & 7] / 3.0f;
}

// A little of everything that clang's bitcode has changed the encoding of.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef struct Node {
    global struct Node *next;
    struct { char tag; float4 weights; } payload;
    long history[3];
} Node;
typedef union { uint bits; float number; } Pun;
enum Mode { BACKWARD = -1, STILL, FORWARD = 1 << 20 };

constant short table[5] = {1, -2, 3, -4, 5};
constant double halves[2] = {0.5, -0.25};
constant char *constant words[2] = {"one", "two"};
constant sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;
global int counter = 3;
global int *global counter_address = &counter;

__attribute__((noinline)) Node grow(Node node, enum Mode mode) {
    node.history[mode & 1] += table[3] * mode;
    return node;
}

static float mix_lanes(float4 v, Pun pun) {
    return dot(v.wzyx, (float4)(v.lo, 1.0f, -pun.number)) + (float)halves[pun.bits & 1];
}

__attribute__((reqd_work_group_size(4, 2, 1), vec_type_hint(float4)))
kernel void walk(global Node *restrict nodes, global volatile atomic_int *total, int count, enum Mode mode) {
    local float shared[8];
    float sum = 0;
#pragma unroll 2
    for (int i = 0; i < count; i++) {
        Node node = grow(nodes[i], mode);
        switch (node.payload.tag) {
        case 1: sum += mix_lanes(node.payload.weights, (Pun){i}); break;
        case -7: sum = sum > 2 ? sum / 3 : count % (i + 1); break;
        default: nodes[i] = *node.next;
        }
    }
    event_t copied = async_work_group_copy(shared, (global float *)nodes, 8, 0);
    wait_group_events(1, &copied);
    atomic_fetch_add(total, __sync_fetch_and_add(counter_address, 2) + __sync_val_compare_and_swap(&counter, 1, count));
    printf("%s %f\n", words[count & 1], sum + shared[2]);
}

kernel void blur(read_only image2d_array_t in, write_only image3d_t out, read_only pipe int queue) {
    int4 at = (int4)(get_global_id(0), get_global_id(1), 0, 0);
    int extra;
    read_pipe(queue, &extra);
    write_imagef(out, at + extra, read_imagef(in, nearest, at));
}

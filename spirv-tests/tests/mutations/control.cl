typedef enum { SUM, PRODUCT } Mode;
typedef struct Node { struct Node global *next; float2 weights; char tags[3]; union { int i; float f; } as; } Node;
constant short steps[4] = {1, 2, 3, 5};

static __attribute__((noinline)) float fold(Node node, Mode mode) {
    return mode == SUM ? node.weights.x + node.as.f : node.weights.y * node.tags[node.as.i];
}

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void walk(global Node *node, global float *out, Mode mode) {
    size_t id = get_global_id(0);
    for (int i = 0; node && i < steps[id & 3]; i++, node = node->next)
        out[id] += fold(*node, mode);
}

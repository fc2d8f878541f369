// The mean distance to the 8 nearest of 1,024 points, by insertion into a sorted private array of structs.
// GLOBAL: 262144
// LOCAL: 128
typedef struct {
    float distance;
    int index;
} Neighbor;
static void insert_neighbor(Neighbor *nearest, Neighbor candidate) {
    int slot = 7;
    for (; slot > 0 && nearest[slot - 1].distance > candidate.distance; slot--) nearest[slot] = nearest[slot - 1];
    nearest[slot] = candidate;
}
kernel void test(global float *out, global const float *in) {
    float3 query = vload3(1024 + get_global_id(0), in);
    Neighbor nearest[8];
    for (int i = 0; i < 8; i++) nearest[i] = (Neighbor){INFINITY, 0};
    for (int i = 0; i < 1024; i++) {
        Neighbor candidate = {distance(query, vload3(i, in)), i};
        if (candidate.distance < nearest[7].distance) insert_neighbor(nearest, candidate);
    }
    float total = 0;
    for (int i = 0; i < 8; i++) total += length(query - vload3(nearest[i].index, in));
    out[get_global_id(0)] = total / 8;
}

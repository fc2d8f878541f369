// The edit distance between two strands of 16 bases, by dynamic programming over a private row.
// RANDOM: 4096
// GLOBAL: 512
// LOCAL: 16
#define LENGTH 16

typedef struct {
    uchar first[LENGTH], second[LENGTH];
} Pair;

static uchar substitution_cost(uchar a, uchar b) {
    switch ((a ^ b) & 3) {
    case 0: return 0;
    case 2: return 1;
    default: return 2;
    }
}

kernel void test(global uint *out, global const Pair *in) {
    Pair pair = in[get_global_id(0)];
    ushort row[LENGTH + 1];
    for (int j = 0; j <= LENGTH; j++) row[j] = 2 * j;
    for (int i = 0; i < LENGTH; i++) {
        ushort diagonal = row[0];
        row[0] += 2;
        for (int j = 0; j < LENGTH; j++) {
            ushort gap = min(row[j], row[j + 1]) + 2;
            ushort matched = diagonal + substitution_cost(pair.first[i], pair.second[j]);
            diagonal = row[j + 1];
            row[j + 1] = gap < matched ? gap : matched;
        }
    }
    out[get_global_id(0)] = row[LENGTH];
}

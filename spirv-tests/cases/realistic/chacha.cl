// ChaCha20's block function on each 16 words: rotations and swizzles, with the state behind pointers.
// RANDOM: 4096
// GLOBAL: 256
// LOCAL: 16
static void mix_rows(uint4 *a, uint4 *b, uint4 *c, uint4 *d) {
    *d = rotate(*d ^ (*a += *b), (uint4)16);
    *b = rotate(*b ^ (*c += *d), (uint4)12);
    *d = rotate(*d ^ (*a += *b), (uint4)8);
    *b = rotate(*b ^ (*c += *d), (uint4)7);
}

kernel void test(global uint16 *out, global const uint16 *in) {
    uint16 start = in[get_global_id(0)];
    uint4 a = start.s0123, b = start.s4567, c = start.s89ab, d = start.scdef;
    for (int rounds = 0; rounds < 20; rounds += 2) {
        mix_rows(&a, &b, &c, &d);
        b = b.yzwx, c = c.zwxy, d = d.wxyz;
        mix_rows(&a, &b, &c, &d);
        b = b.wxyz, c = c.zwxy, d = d.yzwx;
    }
    out[get_global_id(0)] = start + (uint16)(a, b, c, d);
}

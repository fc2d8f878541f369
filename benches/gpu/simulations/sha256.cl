// The compression function of SHA-256 on one block for each work-item, with round constants from the input.
// GLOBAL: 1048576
// LOCAL: 128
#define ROTATE_RIGHT(word, amount) rotate(word, 32u - amount)
kernel void test(global float *out, global const uint *in) {
    uint schedule[64], state[8];
    for (int i = 0; i < 16; i++) schedule[i] = as_uint(as_uchar4(in[get_global_id(0) + i * 1048576]).wzyx);
    for (int i = 16; i < 64; i++) {
        uint early = schedule[i - 15], late = schedule[i - 2];
        schedule[i] = schedule[i - 16] + (ROTATE_RIGHT(early, 7) ^ ROTATE_RIGHT(early, 18) ^ early >> 3) + schedule[i - 7] +
                      (ROTATE_RIGHT(late, 17) ^ ROTATE_RIGHT(late, 19) ^ late >> 10);
    }
    for (int i = 0; i < 8; i++) state[i] = in[64 + i];
    for (int i = 0; i < 64; i++) {
        uint a = state[0], e = state[4];
        uint first = state[7] + (ROTATE_RIGHT(e, 6) ^ ROTATE_RIGHT(e, 11) ^ ROTATE_RIGHT(e, 25)) + bitselect(state[6], state[5], e) + in[i] + schedule[i];
        uint second = (ROTATE_RIGHT(a, 2) ^ ROTATE_RIGHT(a, 13) ^ ROTATE_RIGHT(a, 22)) + bitselect(a, state[1], a ^ state[2]);
        for (int j = 7; j > 0; j--) state[j] = state[j - 1];
        state[4] += first;
        state[0] = first + second;
    }
    out[get_global_id(0)] = (state[0] ^ state[5]) >> 8;
}

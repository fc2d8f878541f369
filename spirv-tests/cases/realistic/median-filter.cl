// A 3 by 3 median of each colour channel, by sorting a private array of vectors.
// RANDOM: 4096
// GLOBAL: 64,64
// LOCAL: 8,8
kernel void test(global uchar4 *out, global const uchar4 *in) {
    int2 size = (int2)(get_global_size(0), get_global_size(1)), centre = (int2)(get_global_id(0), get_global_id(1));
    uchar4 window[9];
    for (int i = 0; i < 9; i++) {
        int2 at = clamp(centre + (int2)(i % 3 - 1, i / 3 - 1), (int2)0, size - 1);
        window[i] = in[at.y * size.x + at.x];
    }
    for (int done = 0; done < 5; done++) {
        for (int i = done + 1; i < 9; i++) {
            uchar4 least = min(window[done], window[i]);
            window[i] = max(window[done], window[i]);
            window[done] = least;
        }
    }
    out[centre.y * size.x + centre.x] = window[4];
}

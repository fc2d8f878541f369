// The edit distance of two strings of 24 bytes: byte loads, and a private row of the table.
// GLOBAL: 1048576
// LOCAL: 128
kernel void test(global float *out, global const uchar *in) {
    global const uchar *first = in + get_global_id(0) * 24, *second = first + 33554432;
    uchar row[25], letters[24];
    for (int j = 0; j < 24; j++) letters[j] = second[j] & 3;
    for (int j = 0; j <= 24; j++) row[j] = j;
    for (int i = 0; i < 24; i++) {
        uchar diagonal = row[0]++, letter = first[i] & 3;
        for (int j = 1; j <= 24; j++) {
            uchar best = min((uchar)(min(row[j], row[j - 1]) + 1), (uchar)(diagonal + (letter != letters[j - 1])));
            diagonal = row[j];
            row[j] = best;
        }
    }
    out[get_global_id(0)] = row[24];
}

// A sparse matrix in ELLPACK form times a vector: rows of 8 to 23 entries, with columns near the diagonal.
// GLOBAL: 262144
// LOCAL: 128
#define ROW_COUNT 262144
kernel void test(global float *out, global const float *in) {
    global const float *values = in, *vector = in + 24 * ROW_COUNT;
    global const uint *columns = (global const uint *)(in + 32 * ROW_COUNT);
    uint row = get_global_id(0), length = 8 + (columns[24 * ROW_COUNT + row] >> 8) % 16;
    float sum = 0;
    for (uint entry = 0; entry < length; entry++) {
        uint index = entry * ROW_COUNT + row;
        sum += values[index] * vector[(row + (columns[index] >> 4) % 4099) % ROW_COUNT];
    }
    out[row] = sum;
}

kernel void scale(global float *values, float factor) {
    values[get_global_id(0)] *= factor;
}

// Takes long enough to be still running when the host releases `out`.
kernel void slow_answer(global volatile uint *out) {
    for (uint i = 0; i < 100000000; i++)
        out[1] = i;
    out[0] = 42;
}

typedef struct { char tag; float3 position; short ids[3]; } Padded;
typedef struct __attribute__((packed)) { char tag; int value; } Packed;

kernel void every_kind(global long *out, constant int *table, local int *scratch, char narrow, double2 pair,
                       Padded padded, Packed packed, read_only image2d_t image, sampler_t sampler) {
    scratch[0] = table[0];
    out[0] = scratch[0] + narrow + pair.y + padded.ids[2] + packed.value + read_imagei(image, sampler, (int2)(5, 0)).y;
}

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void fixed_group(global uint *out, local uint *scratch) {
    out[0] = get_local_size(0);
}

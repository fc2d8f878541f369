// Each addressing and filter mode, from a sampler that is known only at run time. The coordinates are multiples of 1/16.
// GLOBAL: 48
// LOCAL: 8
// RANDOM: 64 1 2
// WORDS: 3072
// ARG: image2d:f32x4[4x2]
// ARG: image3d:f32x4[2x2x4]
// ARG: sampler normalized,repeat
// ARG: sampler normalized,mirror
// ARG: sampler normalized,edge,linear
// ARG: sampler normalized,repeat,linear
// ARG: sampler normalized,mirror,linear
// ARG: sampler border,linear
// ARG: sampler normalized,border
// ULPS: 4
kernel void test(global float4 *out, global float *in, image2d_t plane, image3d_t volume, sampler_t a, sampler_t b,
                 sampler_t c, sampler_t d, sampler_t e, sampler_t f, sampler_t g) {
  int id = get_global_id(0);
  float4 at = convert_float4((int4)(id, id * 7 % 48, id * 11 % 48, 0) - 15) / 16;
  out += 16 * id;
#define SAMPLE(sampler) *out++ = read_imagef(plane, sampler, at.xy), *out++ = read_imagef(volume, sampler, at)
  SAMPLE(a), SAMPLE(b), SAMPLE(c), SAMPLE(d), SAMPLE(e), SAMPLE(f), SAMPLE(g);
}

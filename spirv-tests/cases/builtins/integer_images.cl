// Before SPIR-V 1.4 only the image's format says whether a texel is signed.
// FLAGS: --spirv-max-version=1.2
// RANDOM: 64
// ARG: image2d:u32x4[2x2]
// ARG: image2d:i32x4[2x2]
// ARG: image2d:u32x4[2x2]
// ARG: image2d:i32x4[2x2]
kernel void test(global uint4 *out, global uint4 *in, read_only image2d_t naturals, read_only image2d_t integers,
                 write_only image2d_t new_naturals, write_only image2d_t new_integers) {
  const sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
  out[0] = read_imageui(naturals, (int2)(1, 1));
  out[1] = as_uint4(read_imagei(integers, (int2)(0, 1)));
  out[2] = read_imageui(naturals, nearest, (int2)(1, 0));
  write_imageui(new_naturals, (int2)(1, 0), in[5]);
  write_imagei(new_integers, (int2)(0, 1), as_int4(in[6]));
}

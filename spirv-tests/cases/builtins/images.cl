// Clang 15 has handles as typed pointers, 16 as opaque ones, and 22 as target types.
// LLVM: 15 16 22
// RANDOM: 64 0 1
// ARG: image2d:f32x4[4x4]
// ARG: image2d:u32x4[4x2]
// ARG: image2d:i32x4[2x4]
// ARG: image2d:f32x4[2x2]
// ARG: sampler normalized,linear,repeat
// ARG: sampler edge
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

__attribute__((noinline)) float4 fetch(read_only image2d_t image, sampler_t sampler, float2 at) {
  // The last bits of a linear filter are not specified.
  return floor(read_imagef(image, sampler, at) * 1024);
}

kernel void test(global float4 *out, global float2 *in, read_only image2d_t reals, read_only image2d_t naturals,
                 read_only image2d_t integers, write_only image2d_t written, sampler_t given, sampler_t unused) {
  const sampler_t mirrored = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;
  *out++ = fetch(reals, given, in[0] + 1);
  *out++ = fetch(reals, mirrored, in[1] + 1);
  *out++ = read_imagef(reals, nearest, (int2)(3, 1));
  *out++ = read_imagef(reals, nearest, (int2)(4, 1));
  *out++ = read_imagef(reals, (int2)(1, 2));
  *out++ = as_float4(read_imageui(naturals, (int2)(3, 1)));
  *out++ = as_float4(read_imageui(naturals, nearest, (float2)(2.5f, 0.5f)));
  *out++ = as_float4(read_imagei(integers, nearest, (int2)(1, 3)));
  *out++ = as_float4((int4)(get_image_width(naturals), get_image_height(naturals), get_image_dim(integers)));
  *out++ = as_float4((int4)(get_image_channel_data_type(naturals), get_image_channel_order(reals), 0, 0));
  write_imagef(written, (int2)(1, 0), out[-8]);
}

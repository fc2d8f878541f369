// Every kind of image is read with and without a sampler, and queried.
// RANDOM: 256 -1 4
// ARG: image1d:f32x4[5]
// ARG: image1d_array:f32x4[3x2]
// ARG: image1d_buffer:u32x4[6]
// ARG: image2d_array:i32x4[2x3x4]
// ARG: image3d:f32x4[3x2x4]
// ARG: image2d:depth[3x2]
// ARG: image2d_array:depth[2x2x3]
// ARG: image2d:f32[2x2]
// ARG: image2d:unorm8x4[2x2]
// ULPS: 1
constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void test(global float4 *out, global float4 *in, image1d_t line, image1d_array_t lines, image1d_buffer_t buffer,
                 image2d_array_t planes, image3d_t volume, image2d_depth_t depth, image2d_array_depth_t depths,
                 image2d_t red, image2d_t bytes) {
  for (int i = 0; i < 6; i++) {
    *out++ = read_imagef(line, border, in[i].x);
    *out++ = read_imagef(lines, edge, in[i].xy);
    *out++ = convert_float4(read_imagei(planes, border, in[i]) & 0xffff);
    *out++ = read_imagef(volume, edge, in[i]);
    *out++ = (float4)(read_imagef(depth, edge, in[i].xy), read_imagef(depths, edge, in[i]), 0, 0);
    // The border of an image without alpha is opaque.
    *out++ = read_imagef(red, border, in[i].xy);
  }
  *out++ = read_imagef(line, 4);
  *out++ = read_imagef(lines, (int2)(2, 1));
  *out++ = convert_float4(read_imageui(buffer, 5) >> 8);
  *out++ = convert_float4(read_imagei(planes, (int4)(1, 2, 3, 0)) >> 8);
  *out++ = read_imagef(volume, border, (int4)(2, 1, 3, 0));
  *out++ = read_imagef(volume, border, (int4)(2, 1, 4, 0));
  *out++ = read_imagef(bytes, (int2)(1, 1));
  *out++ = convert_float4(get_image_dim(volume));
  *out++ = (float4)(get_image_width(line), get_image_width(buffer), get_image_depth(volume), get_image_height(depths));
  *out++ = (float4)(get_image_array_size(lines), get_image_array_size(planes), get_image_array_size(depths), 0);
  *out++ = (float4)(get_image_channel_order(depth), get_image_channel_order(red), get_image_channel_data_type(bytes),
                    get_image_channel_data_type(planes));
}

// Every kind of image is written, and a read-write image shows the writes of other work-items after a barrier.
// GLOBAL: 2
// LOCAL: 2
// RANDOM: 64 0 1
// ARG: image1d:f32x4[3]
// ARG: image1d_array:u32x4[3x2]
// ARG: image1d_buffer:i32x4[4]
// ARG: image2d_array:f32x4[2x2x2]
// ARG: image3d:f32x4[2x2x2]
// ARG: image2d:depth[2x2]
// ARG: image2d:i32x4[2x2]
kernel void test(global int4 *out, global float4 *in, write_only image1d_t line, write_only image1d_array_t lines,
                 read_write image1d_buffer_t buffer, write_only image2d_array_t planes, write_only image3d_t volume,
                 write_only image2d_depth_t depth, read_write image2d_t shared) {
  int id = get_global_id(0);
  write_imagef(line, id + 1, in[id + 8]);
  write_imageui(lines, (int2)(id, 1), (uint4)(id, 1, 2, -3));
  write_imagei(buffer, id, -read_imagei(buffer, id + 2));
  write_imagef(planes, (int4)(id, 0, 1, 0), in[id + 10]);
  write_imagef(volume, (int4)(1, id, 1, 0), in[id + 12]);
  write_imagef(depth, (int2)(1, id), in[id + 14].y);
  write_imagei(shared, (int2)(id, 1), (int4)(id, -5, get_image_width(lines), get_image_array_size(planes)));
  work_group_barrier(CLK_IMAGE_MEM_FENCE);
  out[id] = read_imagei(shared, (int2)(1 - id, 1));
}

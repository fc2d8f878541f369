// Image accessors: unsampled reads, reads through a sampler, and writes.
#include "check.hpp"
#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue;
  sycl::float4 source[4] = {{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}, {12, 13, 14, 15}}, target[4] = {};
  {
    auto order = sycl::image_channel_order::rgba;
    auto type = sycl::image_channel_type::fp32;
    sycl::image<2> source_image(source, order, type, sycl::range<2>(2, 2)), target_image(target, order, type, sycl::range<2>(2, 2));
    sycl::sampler sampler(sycl::coordinate_normalization_mode::unnormalized, sycl::addressing_mode::clamp_to_edge,
                          sycl::filtering_mode::nearest);
    queue.submit([&](sycl::handler &handler) {
      auto reader = source_image.get_access<sycl::float4, sycl::access::mode::read>(handler);
      auto writer = target_image.get_access<sycl::float4, sycl::access::mode::write>(handler);
      handler.parallel_for(sycl::range<2>(2, 2), [=](sycl::item<2> item) {
        sycl::int2 position{int(item[0]), int(item[1])};
        writer.write(position, reader.read(position) + reader.read(sycl::float2(9, -3), sampler) * 100);
      });
    });
  }
  check_value("first texel", target[0].x(), 400);
  check_value("last texel", target[3].w(), 715);
  return failure_count;
}

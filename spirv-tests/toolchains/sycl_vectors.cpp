// vec and marray: conversions, relational functions, loads and stores, and built-ins with pointer results.
#include "check.hpp"
#include <sycl/sycl.hpp>

constexpr int RESULT_COUNT = 10;

void compute_results(const float *input, float *results) {
  sycl::float8 values;
  values.load(0, sycl::address_space_cast<sycl::access::address_space::generic_space, sycl::access::decorated::no>(input));
  sycl::int8 rounded = values.convert<int, sycl::rounding_mode::rte>();
  results[0] = rounded[1] * 10 + rounded[3];
  results[1] = sycl::select(values, -values, values > 2.0f).hi().z();
  results[2] = sycl::any(sycl::isnan(values.lo())) + 2 * sycl::all(sycl::isfinite(values));
  results[3] = sycl::add_sat(rounded.convert<unsigned char>(), sycl::uchar8(250)).s7();
  results[4] = sycl::length(sycl::float3(values.s1(), values.s2(), values.s4()));
  sycl::marray<float, 5> array(input[0], input[1], input[2], input[3], input[4]);
  results[5] = sycl::fma(array, array, sycl::clamp(array, 1.0f, 2.0f))[4];
  float integral;
  results[6] = sycl::modf(input[7], sycl::address_space_cast<sycl::access::address_space::private_space, sycl::access::decorated::no>(&integral));
  results[7] = integral;
  results[8] = (values.convert<sycl::half>() * sycl::half(2)).s5();
  results[9] = sycl::rotate(unsigned(rounded[7]), 30u) >> 24 | sycl::upsample(std::uint8_t(rounded[2]), std::uint8_t(rounded[3]));
}

int main() {
  sycl::queue queue;
  float *input = sycl::malloc_shared<float>(8, queue), *results = sycl::malloc_shared<float>(RESULT_COUNT, queue);
  for (int index = 0; index < 8; ++index)
    input[index] = index + 0.5f;
  queue.single_task([=] { compute_results(input, results); }).wait();
  float expected[RESULT_COUNT];
  compute_results(input, expected);
  for (int result = 0; result < RESULT_COUNT; ++result)
    check_value("result against the host", results[result], expected[result], 1e-6);
  return failure_count;
}

// Named function objects with attributes, an explicitly built kernel bundle, and ranged three-dimensional accessors.
#include "check.hpp"
#include <sycl/sycl.hpp>

constexpr sycl::specialization_id<double> scale_id(1.0);

struct ScaleKernel {
  sycl::accessor<double, 3> values;
  [[sycl::reqd_work_group_size(1, 2, 2)]] void operator()(sycl::nd_item<3> item, sycl::kernel_handler handler) const {
    double sum = 0;
#pragma unroll 2
    for (size_t dimension = 0; dimension < 3; ++dimension)
      sum = sum * 10 + item.get_global_id(dimension);
    values[item.get_global_id()] = sum * handler.get_specialization_constant<scale_id>();
  }
};

int main() {
  sycl::queue queue;
  auto input_bundle = sycl::get_kernel_bundle<ScaleKernel, sycl::bundle_state::input>(queue.get_context());
  input_bundle.set_specialization_constant<scale_id>(0.5);
  auto bundle = sycl::build(input_bundle);
  auto size = bundle.get_kernel<ScaleKernel>().get_info<sycl::info::kernel_device_specific::compile_work_group_size>(queue.get_device());
  check_value("required work-group size", size.size(), 4);
  double values[3][5][5] = {};
  {
    sycl::buffer buffer(&values[0][0][0], sycl::range<3>(3, 5, 5));
    queue.submit([&](sycl::handler &handler) {
      handler.use_kernel_bundle(bundle);
      sycl::accessor window(buffer, handler, sycl::range<3>(2, 4, 4), sycl::id<3>(1, 1, 1));
      handler.parallel_for(sycl::nd_range<3>({2, 4, 4}, {1, 2, 2}), ScaleKernel{window});
    });
  }
  check_value("inside the range", values[2][3][4], 61.5);
  check_value("outside the range", values[2][0][4], 0);
  return failure_count;
}

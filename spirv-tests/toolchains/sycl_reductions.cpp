// sycl::reduction with a built-in operator and with a user-defined one over a struct.
#include "check.hpp"
#include <sycl/sycl.hpp>

struct Maximum { float value; int index; };

int main() {
  sycl::queue queue;
  double *sum = sycl::malloc_shared<double>(1, queue);
  auto *maximum = sycl::malloc_shared<Maximum>(1, queue);
  *sum = 1;
  *maximum = {-1e9f, -1};
  queue.parallel_for(sycl::nd_range<1>(256, 32), sycl::reduction(sum, sycl::plus<>()),
                     [=](sycl::nd_item<1> item, auto &partial) { partial += item.get_global_id(0) * 0.5; }).wait();
  auto select_larger = [](Maximum left, Maximum right) { return left.value < right.value ? right : left; };
  queue.parallel_for(sycl::nd_range<1>(256, 32), sycl::reduction(maximum, Maximum{-1e9f, -1}, select_larger),
                     [=](sycl::nd_item<1> item, auto &partial) {
                       int index = item.get_global_id(0);
                       partial.combine({7.0f - (index - 77) * (index - 77), index});
                     }).wait();
  check_value("sum", *sum, 16321);
  check_value("maximum", maximum->value, 7);
  check_value("maximum index", maximum->index, 77);
  return failure_count;
}

// A required sub-group size, shuffles of scalars and structs, and sub-group collectives.
#include "check.hpp"
#include <sycl/sycl.hpp>

struct Pair { short tag; double value; };

int main() {
  sycl::queue queue;
  double *results = sycl::malloc_shared<double>(7, queue);
  queue.parallel_for(sycl::nd_range<1>(16, 16), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(8)]] {
    auto sub_group = item.get_sub_group();
    int index = item.get_global_id(0);
    Pair pair = sycl::select_from_group(sub_group, Pair{short(index), index * 0.5}, 7);
    double values[] = {
        double(sub_group.get_local_linear_range() * 100 + sub_group.get_group_linear_id() * 10 + sub_group.get_local_linear_id()),
        double(sycl::shift_group_left(sub_group, index, 2)),
        double(sycl::shift_group_right(sub_group, float(index), 1)),
        double(sycl::permute_group_by_xor(sub_group, long(index), 5)),
        pair.tag + pair.value,
        double(sycl::reduce_over_group(sub_group, index, sycl::plus<>())),
        double(sycl::inclusive_scan_over_group(sub_group, float(index), sycl::plus<>())),
    };
    for (int result = 0; index == 11 && result < 7; ++result)
      results[result] = values[result];
  }).wait();
  const char *names[] = {"ids", "shift_left", "shift_right", "xor", "select", "reduce", "scan"};
  const double expected[] = {813, 13, 10, 14, 22.5, 92, 38};
  for (int result = 0; result < 7; ++result)
    check_value(names[result], results[result], expected[result]);
  return failure_count;
}

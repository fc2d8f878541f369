// Intel's extensions: annotated_ptr, prefetch, sub-group masks, group loads, group sort, private_alloca and loop hints.
#include "check.hpp"
#include <sycl/sycl.hpp>
// This header requires the one above.
#include <sycl/ext/oneapi/experimental/alloca.hpp>

namespace oneapi = sycl::ext::oneapi::experimental;

constexpr sycl::specialization_id<int> length_id(2);

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  int *input = sycl::malloc_shared<int>(16, queue), *results = sycl::malloc_shared<int>(6, queue);
  for (int index = 0; index < 16; ++index)
    input[index] = index * 7 % 16;

  oneapi::annotated_ptr annotated(input);
  queue.single_task([=] {
    oneapi::prefetch(input, 16, oneapi::properties{oneapi::prefetch_hint_L1});
    int sum = 0;
    [[intel::ivdep]] for (int index = 0; index < input[1]; ++index)
      sum += annotated[index];
    results[0] = sum;
  });

  size_t scratch_size = oneapi::default_sorters::group_sorter<int>::memory_required(sycl::memory_scope::work_group, 16);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<std::byte> scratch(scratch_size, handler);
    handler.parallel_for(sycl::nd_range<1>(16, 16), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(8)]] {
      int index = item.get_local_id(0), loaded[2];
      auto sub_group = item.get_sub_group();
      int count = sycl::ext::oneapi::group_ballot(sub_group, input[index] > 4).count();
      oneapi::group_load(sub_group, input, sycl::span<int, 2>(loaded), oneapi::properties(oneapi::data_placement_striped));
      oneapi::group_with_scratchpad group(item.get_group(), sycl::span(&scratch[0], scratch_size));
      int sorted = oneapi::sort_over_group(group, input[index]);
      int product = sycl::reduce_over_group(sub_group, index % 2 + 1, sycl::multiplies<>());
      if (index == 3) {
        results[1] = count;
        results[2] = loaded[0] * 100 + loaded[1];
        results[3] = sorted;
        results[4] = product;
      }
    });
  });

  queue.submit([&](sycl::handler &handler) {
    handler.set_specialization_constant<length_id>(6);
    handler.single_task([=](sycl::kernel_handler kernel_handler) {
      auto values = oneapi::private_alloca<int, length_id, sycl::access::decorated::no>(kernel_handler);
      for (int index = 0; index < kernel_handler.get_specialization_constant<length_id>(); ++index)
        values[index] = index * 11;
      results[5] = values[input[3]];
    });
  }).wait();

  const char *names[] = {"annotated_ptr", "ballot", "group_load", "sort", "product", "private_alloca"};
  const int expected[] = {51, 5, 513, 3, 16, 55};
  for (int result = 0; result < 6; ++result)
    check_value(names[result], results[result], expected[result]);
  return failure_count;
}

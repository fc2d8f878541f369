// Work-group reductions, scans, votes and broadcasts, group-local memory and asynchronous copies.
#include "check.hpp"
#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue;
  float *input = sycl::malloc_shared<float>(32, queue), *results = sycl::malloc_shared<float>(8, queue);
  for (int index = 0; index < 32; ++index)
    input[index] = index + 1;
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<float> tile(16, handler);
    handler.parallel_for(sycl::nd_range<1>(16, 16), [=](sycl::nd_item<1> item) {
      auto group = item.get_group();
      int index = item.get_local_id(0);
      auto source = sycl::address_space_cast<sycl::access::address_space::global_space, sycl::access::decorated::yes>(input);
      item.async_work_group_copy(tile.get_multi_ptr<sycl::access::decorated::yes>(), source, 16, 2).wait();
      auto &squares = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[16]>(group);
      squares[index] = index * index;
      sycl::group_barrier(group);
      float values[] = {
          sycl::reduce_over_group(group, input[index], sycl::plus<>()),
          float(sycl::exclusive_scan_over_group(group, index, sycl::plus<>())),
          float(sycl::inclusive_scan_over_group(group, long(index % 3), sycl::maximum<>())),
          float(sycl::any_of_group(group, index == 3) + 2 * sycl::all_of_group(group, index > 0)),
          sycl::group_broadcast(group, input[index], 9),
          sycl::joint_reduce(group, input, input + 32, sycl::plus<>()),
          tile[index],
          float(squares[15 - index]),
      };
      for (int result = 0; index == 5 && result < 8; ++result)
        results[result] = values[result];
    });
  }).wait();
  const char *names[] = {"reduce", "exclusive_scan", "inclusive_scan", "votes", "broadcast", "joint_reduce", "copy", "local"};
  const float expected[] = {136, 10, 2, 1, 10, 528, 11, 100};
  for (int result = 0; result < 8; ++result)
    check_value(names[result], results[result], expected[result]);
  return failure_count;
}

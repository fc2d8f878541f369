// atomic_ref on integers, floats and pointers, in global, local and generic memory, and fences.
#include "check.hpp"
#include <sycl/sycl.hpp>

template <class T, sycl::access::address_space Space = sycl::access::address_space::generic_space>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device, Space>;

struct Totals {
  int sum, minimum, local_sum;
  unsigned bits;
  long long product;
  float float_sum, float_maximum;
  double double_sum;
  char *cursor;
};

int main() {
  sycl::queue queue;
  auto *totals = sycl::malloc_shared<Totals>(1, queue);
  char *text = sycl::malloc_shared<char>(128, queue);
  *totals = {0, 0, 0, 0, 1, 0, -1, 0, text};
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int> counter(1, handler);
    handler.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> item) {
      int index = item.get_global_id(0);
      Atomic<int, sycl::access::address_space::global_space>(totals->sum) += index;
      Atomic<int>(totals->minimum).fetch_min(10 - index);
      Atomic<unsigned>(totals->bits) |= 1u << index % 20;
      Atomic<float>(totals->float_sum) += 0.5f;
      Atomic<float>(totals->float_maximum).fetch_max(index * 0.25f);
      Atomic<double>(totals->double_sum) -= 0.125;
      Atomic<char *>(totals->cursor) += 2;
      Atomic<long long> product(totals->product);
      for (long long old = product.load(); index < 40 && !product.compare_exchange_weak(old, old * 2);) {}

      Atomic<int, sycl::access::address_space::local_space> local_counter(counter[0]);
      if (item.get_group().leader())
        local_counter.store(0);
      sycl::group_barrier(item.get_group());
      ++local_counter;
      sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::work_group);
      sycl::group_barrier(item.get_group());
      if (item.get_group().leader())
        Atomic<int>(totals->local_sum) += local_counter.exchange(0);
    });
  }).wait();
  check_value("sum", totals->sum, 2016);
  check_value("minimum", totals->minimum, -53);
  check_value("bits", totals->bits, 0xfffff);
  check_value("product", totals->product, 1ll << 40);
  check_value("float_sum", totals->float_sum, 32);
  check_value("float_maximum", totals->float_maximum, 15.75);
  check_value("double_sum", totals->double_sum, -8);
  check_value("cursor", totals->cursor - text, 128);
  check_value("local_sum", totals->local_sum, 64);
  return failure_count;
}

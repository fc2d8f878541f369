// Standard C++ in a kernel: variant, optional, tuple, algorithms, bit fields, a constant table and memcpy.
#include "check.hpp"
#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <optional>
#include <sycl/sycl.hpp>
#include <tuple>
#include <variant>

struct Header { unsigned kind : 3; int offset : 13; unsigned long long length : 40; };
constexpr std::array<short, 6> PRIMES = {2, 3, 5, 7, 11, 13};

std::optional<int> find_prime_index(int value) {
  auto found = std::lower_bound(PRIMES.begin(), PRIMES.end(), value);
  return found != PRIMES.end() && *found == value ? std::optional<int>(found - PRIMES.begin()) : std::nullopt;
}

std::array<long, 6> compute_results(int seed) {
  std::variant<int, double> number = seed;
  if (seed > 5)
    number = std::variant<int, double>(seed * 1.5);
  std::array<int, 7> values;
  std::iota(values.begin(), values.end(), seed);
  std::rotate(values.begin(), values.begin() + seed % 4, values.end());
  auto [low, high] = std::minmax_element(values.begin(), values.end());
  Header header{unsigned(seed), -seed, 1ull << (30 + seed)}, copy;
  std::memcpy(&copy, &header, sizeof copy);
  return {find_prime_index(seed).value_or(-1) * 10 + find_prime_index(seed + 1).value_or(-1),
          std::get_if<double>(&number) ? long(*std::get_if<double>(&number) * 2) : 0,
          (low - values.begin()) * 10 + (high - values.begin()),
          long(copy.length) + copy.offset * int(copy.kind),
          std::tuple(seed, 2.5f) < std::tuple(7, 3.0f),
          std::gcd(seed * 12, 90)};
}

int main() {
  sycl::queue queue;
  auto *results = sycl::malloc_shared<std::array<long, 6>>(8, queue);
  queue.parallel_for(8, [=](sycl::id<1> seed) { results[seed] = compute_results(seed); }).wait();
  for (int seed = 0; seed < 8; ++seed)
    for (int result = 0; result < 6; ++result)
      check_value("result against the host", results[seed][result], compute_results(seed)[result]);
  return failure_count;
}

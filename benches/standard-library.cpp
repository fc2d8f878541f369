// A large C++ workload: the standard library's algorithms and vocabulary types, instantiated for many element types.
#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

template <typename T, int N> struct Record {
    std::tuple<T, int, std::array<short, N>> key;
    std::optional<T> weight;

    bool operator<(const Record &other) const { return key < other.key; }
    bool operator==(const Record &other) const { return key == other.key; }
};

template <typename T, int N> T sum_distinct_weights(const T *values) {
    std::array<Record<T, N>, 16> records, merged;
    std::transform(values, values + 16, records.begin(), [](T value) {
        return Record<T, N>{{value, N, {}}, value > 0 ? std::optional(value) : std::nullopt};
    });
    const auto middle = records.begin() + 8;
    std::partial_sort(records.begin(), middle, records.end());
    std::make_heap(middle, records.end());
    std::sort_heap(middle, records.end());
    std::merge(records.begin(), middle, middle, records.end(), merged.begin());
    std::nth_element(records.begin(), middle, records.end());
    const auto end = std::unique(merged.begin(), merged.end());
    const auto start = std::lower_bound(merged.begin(), end, *middle);
    return std::accumulate(start, end, T{}, [](T sum, const auto &record) { return sum + record.weight.value_or(1); });
}

template <typename T, int... N> T sum_over_lengths(const T *values, std::integer_sequence<int, N...>) {
    return (sum_distinct_weights<T, N + 1>(values) + ...);
}

double sum_over_types(const float *floats, const int *ints, const long *longs) {
    constexpr auto lengths = std::make_integer_sequence<int, 6>{};
    return sum_over_lengths(floats, lengths) + sum_over_lengths(ints, lengths) + sum_over_lengths(longs, lengths);
}

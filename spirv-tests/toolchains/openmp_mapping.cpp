// Structs with pointer members, a user-defined mapper, target update, device globals and omp_target_alloc.
#include "check.hpp"
#include <omp.h>

struct Span { int length; double *data; };
#pragma omp declare mapper(Span span) map(span, span.data[0 : span.length])

#pragma omp declare target
int weights[3] = {1, 2, 3};
template <class T> T apply_weight(T value, int index) { return value * weights[index % 3]; }
#pragma omp end declare target

int main() {
  double data[6] = {1, 2, 3, 4, 5, 6};
  Span span{6, data};
  weights[2] = 10;
#pragma omp target update to(weights)
#pragma omp target teams distribute parallel for map(span)
  for (int index = 0; index < 6; ++index)
    span.data[index] = apply_weight(span.data[index], index);
  check_value("mapper", data[4] + data[5], 70);

  int device = omp_get_default_device(), copy[4] = {};
  int *memory = static_cast<int *>(omp_target_alloc(sizeof copy, device));
#pragma omp target is_device_ptr(memory)
  for (int index = 0; index < 4; ++index)
    memory[index] = weights[0]++;
  omp_target_memcpy(copy, memory, sizeof copy, 0, 0, omp_get_initial_device(), device);
  omp_target_free(memory, device);
#pragma omp target update from(weights)
  check_value("device pointer", copy[3], 4);
  check_value("device global", weights[0], 5);
  return failure_count;
}

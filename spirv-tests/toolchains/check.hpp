// Result checks shared by the SYCL and OpenMP programs. Each program returns `failure_count`.
#pragma once
#include <cmath>
#include <cstdio>

inline int failure_count = 0;

inline void check_value(const char *name, double actual, double expected, double tolerance = 0) {
  if (std::fabs(actual - expected) <= tolerance * std::fabs(expected))
    return;
  std::printf("%s: expected %.17g, found %.17g\n", name, expected, actual);
  ++failure_count;
}

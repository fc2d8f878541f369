// <cmath>, std::complex, simd loops and atomic capture in target regions.
#include "check.hpp"
#include <complex>

#pragma omp declare target
double evaluate_function(double x) {
  std::complex<double> z(x, 1 / x);
  return std::atan2(x, 2.0) + std::log1p(x) * std::cos(float(x)) + std::fmod(x, 0.75) + std::abs(z * z / (z + 1.0));
}
#pragma omp end declare target

int main() {
  double values[16];
  float total = 0;
  int next_ticket = 0, ticket_sum = 0;
#pragma omp target teams distribute parallel for simd map(from : values)
  for (int index = 0; index < 16; ++index)
    values[index] = evaluate_function(index + 1);
#pragma omp target teams distribute parallel for map(total, next_ticket) reduction(+ : ticket_sum)
  for (int index = 0; index < 16; ++index) {
    int ticket;
#pragma omp atomic capture
    ticket = next_ticket++;
    ticket_sum += ticket;
#pragma omp atomic
    total += 0.25f;
  }
  for (int index = 0; index < 16; ++index)
    check_value("function against the host", values[index], evaluate_function(index + 1), 1e-5);
  check_value("atomic capture", ticket_sum, 120);
  check_value("atomic float", total, 4);
  return failure_count;
}

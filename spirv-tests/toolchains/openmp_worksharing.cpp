// Collapsed loops, data-sharing clauses, reductions of several types, and parallel regions inside teams.
#include "check.hpp"
#include <omp.h>

int main() {
  int matrix[8][8], last = 0, offset = 3, maximum = 0, team_sums[4] = {};
  float product = 1;
#pragma omp target teams distribute parallel for collapse(2) firstprivate(offset) map(from : matrix)
  for (int row = 0; row < 8; ++row)
    for (int column = 0; column < 8; ++column)
      matrix[row][column] = row * column + offset;
#pragma omp target parallel for reduction(max : maximum) reduction(* : product) lastprivate(last) map(last, maximum, product)
  for (int index = 0; index < 8; ++index) {
    maximum = matrix[index][7 - index] > maximum ? matrix[index][7 - index] : maximum;
    product *= 2;
    last = index * 2;
  }
#pragma omp target teams distribute num_teams(4) map(team_sums)
  for (int team = 0; team < 4; ++team) {
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int index = 0; index < 8; ++index)
      sum += matrix[team][index];
    team_sums[team] = sum;
  }
  check_value("collapse", matrix[5][6], 33);
  check_value("maximum", maximum, 15);
  check_value("product", product, 256);
  check_value("lastprivate", last, 14);
  check_value("nested reduction", team_sums[3], 108);
  return failure_count;
}

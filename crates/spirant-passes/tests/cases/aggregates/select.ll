; A select of aggregates becomes a branch and a phi.
target triple = "spir64"

define [2 x i32] @select_array(i1 %condition, [2 x i32] %first, [2 x i32] %second) {
  %result = select i1 %condition, [2 x i32] %first, [2 x i32] %second
  ret [2 x i32] %result
}

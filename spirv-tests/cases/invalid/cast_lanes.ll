; ERROR: invalid zext from <4 x i32> to <2 x i64>: expected a conversion from a vector to one with the same lane count
target triple = "spir64-unknown-unknown"

define spir_func void @bad(<4 x i32> %v) {
  %r = zext <4 x i32> %v to <2 x i64>
  ret void
}

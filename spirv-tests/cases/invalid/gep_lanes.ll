; ERROR: index 2: expected a scalar, or a vector with the lane count of the other operands, found <2 x i32>
target triple = "spir64-unknown-unknown"

define spir_func void @bad(ptr %p, <4 x i32> %v, <2 x i32> %w) {
  %r = getelementptr [4 x i32], ptr %p, <4 x i32> %v, <2 x i32> %w
  ret void
}

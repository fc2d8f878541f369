; ERROR: operand 2: expected <4 x i32>, found <2 x i32>
target triple = "spir64-unknown-unknown"

define spir_func void @bad(<4 x i32> %v, <2 x i32> %w) {
  %r = shufflevector <4 x i32> %v, <2 x i32> %w, <2 x i32> zeroinitializer
  ret void
}

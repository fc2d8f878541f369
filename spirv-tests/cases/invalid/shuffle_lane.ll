; ERROR: mask element 2: expected poison or an index below 8, found 8
target triple = "spir64-unknown-unknown"

define spir_func void @bad(<4 x i32> %v) {
  %r = shufflevector <4 x i32> %v, <4 x i32> %v, <2 x i32> <i32 0, i32 8>
  ret void
}

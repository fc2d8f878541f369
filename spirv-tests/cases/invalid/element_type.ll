; ERROR: inserted element: expected i32, found float
target triple = "spir64-unknown-unknown"

define spir_func void @bad(float %f, <4 x i32> %v) {
  %r = insertelement <4 x i32> %v, float %f, i32 0
  ret void
}

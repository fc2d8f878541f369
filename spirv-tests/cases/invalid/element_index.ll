; ERROR: index: expected an integer, found float
target triple = "spir64-unknown-unknown"

define spir_func void @bad(float %f, <4 x i32> %v) {
  %r = extractelement <4 x i32> %v, float %f
  ret void
}

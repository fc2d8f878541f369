; ERROR: operand 1: expected an integer or a vector of integers, found float
target triple = "spir64-unknown-unknown"

define spir_func void @bad(float %f) {
  %r = add float %f, %f
  ret void
}

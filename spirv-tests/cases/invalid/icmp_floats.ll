; ERROR: operand 1: expected an integer, a pointer, or a vector of either, found float
target triple = "spir64-unknown-unknown"

define spir_func void @bad(float %f) {
  %r = icmp eq float %f, %f
  ret void
}

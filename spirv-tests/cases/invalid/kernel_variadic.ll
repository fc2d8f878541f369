; ERROR: a kernel cannot be variadic
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(i32 %i, ...) {
  ret void
}

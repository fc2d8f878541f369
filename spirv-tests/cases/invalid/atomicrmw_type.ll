; ERROR: operand 2: expected an integer or a vector of integers, found float
target triple = "spir64-unknown-unknown"

define spir_func void @bad(float %f, ptr %p) {
  %r = atomicrmw add ptr %p, float %f seq_cst
  ret void
}

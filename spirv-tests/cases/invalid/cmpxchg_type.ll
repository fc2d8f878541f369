; ERROR: expected value: expected an integer or a pointer, found float
target triple = "spir64-unknown-unknown"

define spir_func void @bad(float %f, ptr %p) {
  %r = cmpxchg ptr %p, float %f, float %f seq_cst seq_cst
  ret void
}

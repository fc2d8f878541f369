; ERROR: atomic value: expected a number or pointer whose size in bytes is a power of two, found i24
target triple = "spir64-unknown-unknown"

define spir_func void @bad(ptr %p) {
  %r = load atomic i24, ptr %p seq_cst, align 4
  ret void
}

; ERROR: has type i32, but must be a float
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i) {
  %r = fadd i32 %i, %i
  ret void
}

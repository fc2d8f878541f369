; ERROR: operand 1: expected a float or a vector of floats, found i32
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i) {
  %r = fneg i32 %i
  ret void
}

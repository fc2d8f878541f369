; ERROR: operand 2 is used before it is defined
target triple = "spir64-unknown-unknown"

define spir_func void @bad() {
  %r = add i32 1, %r
  ret void
}

; ERROR: operand 1 is used before it is defined
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i) {
  %early = add i32 %late, 1
  %late = add i32 %i, 1
  ret void
}

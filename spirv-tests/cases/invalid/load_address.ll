; ERROR: address: expected a pointer, found i64
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i64 %l) {
  %r = load i32, i64 %l
  ret void
}

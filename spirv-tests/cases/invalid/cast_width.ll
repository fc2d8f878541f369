; ERROR: invalid trunc from i32 to i64: expected a conversion from an integer to a narrower one
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i) {
  %r = trunc i32 %i to i64
  ret void
}

; ERROR: returned value: expected i32, found void
target triple = "spir64-unknown-unknown"

define spir_func i32 @bad() {
  ret void
}

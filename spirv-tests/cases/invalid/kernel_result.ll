; ERROR: kernel result: expected void, found i32
target triple = "spir64-unknown-unknown"

define spir_kernel i32 @k() {
  ret i32 0
}

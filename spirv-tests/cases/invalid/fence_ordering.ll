; ERROR: fence: ordering `monotonic` is invalid
target triple = "spir64-unknown-unknown"

define spir_func void @bad() {
  fence monotonic
  ret void
}

; ERROR: call: expected at least 1 argument, found 0
target triple = "spir64-unknown-unknown"

declare void @callee(i32, ...)

define spir_func void @bad() {
  call void (i32, ...) @callee()
  ret void
}

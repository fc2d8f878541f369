; ERROR: argument 1: expected i32, found i64
target triple = "spir64-unknown-unknown"

declare void @callee(i32, ...)

define spir_func void @bad(i64 %l) {
  call void (i32, ...) @callee(i64 %l)
  ret void
}

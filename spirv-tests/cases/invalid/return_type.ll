; ERROR: returned value: expected i32, found i64
target triple = "spir64-unknown-unknown"

define spir_func i32 @bad(i64 %l) {
  ret i64 %l
}

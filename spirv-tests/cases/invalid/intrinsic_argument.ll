; ERROR: argument 2 of llvm.smax: expected i32, found i64
target triple = "spir64-unknown-unknown"

declare i32 @llvm.smax.i32(i32, i64)

define spir_func void @bad(i32 %i, i64 %l) {
  %r = call i32 @llvm.smax.i32(i32 %i, i64 %l)
  ret void
}

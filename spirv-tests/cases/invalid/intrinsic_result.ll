; ERROR: result of llvm.uadd.with.overflow: expected a struct of 2 members, found i32
target triple = "spir64-unknown-unknown"

declare i32 @llvm.uadd.with.overflow.i32(i32, i32)

define spir_func void @bad(i32 %i) {
  %r = call i32 @llvm.uadd.with.overflow.i32(i32 %i, i32 1)
  ret void
}

; ERROR: argument 2 of llvm.ctlz: expected a constant
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i, i1 %c) {
  %r = call i32 @llvm.ctlz.i32(i32 %i, i1 %c)
  ret void
}

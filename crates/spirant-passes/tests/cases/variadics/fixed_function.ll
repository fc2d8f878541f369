; Only a variadic function can start a va_list.
target triple = "spir64"

define void @start(ptr %list) {
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

; The arguments are stored above the buffer pointer at natural alignment, and again below it for va_arg.
target triple = "spir64"

define i32 @first(i32 %count, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %value = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  ret i32 %value
}

define i32 @caller(ptr %pair) {
  %result = call i32 (i32, ...) @first(i32 2, i32 7, ptr byval([2 x i64]) align 8 %pair)
  ret i32 %result
}

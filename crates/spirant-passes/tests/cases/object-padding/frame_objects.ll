; Allocas and byval parameters become whole, aligned words.
; ENABLE: narrow_atomics
target triple = "spir64"

declare void @use(ptr, ptr, ptr, ptr)

define void @pad(ptr byval([3 x i8]) %parameter) {
  %byte = alloca i8, align 1
  %halves = alloca i16, i32 2, align 2
  %word = alloca i32, align 4
  call void @use(ptr %parameter, ptr %byte, ptr %halves, ptr %word)
  ret void
}

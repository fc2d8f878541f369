; The callee may keep the address, so the constant is not copied into the frame.
; CHECK: OpPtrCastToGeneric
; CHECK-NOT: OpCopyMemory
target triple = "spirv64-unknown-unknown"

@table = private constant [2 x i32] [i32 1, i32 2]

declare spir_func void @keep(ptr, ptr)

define spir_func void @f(ptr %slot) {
  call spir_func void @keep(ptr @table, ptr %slot)
  ret void
}

; FLAGS: --generic-pointers
; CHECK: OpGenericCastToPtrExplicit %_ptr_Function
; CHECK: OpPtrCastToGeneric
target triple = "spir64"

declare ptr @__to_private(ptr addrspace(4))

define ptr @f(ptr addrspace(4) %p) {
  %private = call ptr @__to_private(ptr addrspace(4) %p)
  ret ptr %private
}

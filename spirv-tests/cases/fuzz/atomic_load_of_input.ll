; No atomic instruction may read a builtin variable.
; CHECK: OpLoad
; CHECK-NOT: OpAtomicLoad
target triple = "spir64"

define i32 @f(ptr addrspace(7) %p) {
  %x = load atomic i32, ptr addrspace(7) %p seq_cst, align 4
  ret i32 %x
}

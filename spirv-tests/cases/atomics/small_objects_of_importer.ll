; An imported function may apply an 8-bit atomic to an alloca or to an exported variable, whose type must not change.
; CHECK: OpDecorate %flag Alignment 4
; CHECK: %flag = OpVariable %_ptr_CrossWorkgroup_uchar
; CHECK: OpVariable %_ptr_Function__struct
target triple = "spir64"

@flag = addrspace(1) global i8 0, align 1

declare spir_func void @update(ptr, ptr addrspace(1))

define spir_kernel void @caller() {
  %byte = alloca i8, align 1
  call spir_func void @update(ptr %byte, ptr addrspace(1) @flag)
  ret void
}

; A terabyte is filled and moved by loops, with no constant of that size.
; CHECK: OpPhi
; CHECK-NOT: OpTypeArray
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  call void @llvm.memset(ptr addrspace(1) align 8 %to, i8 1, i64 1099511627777, i1 false)
  call void @llvm.memmove(ptr addrspace(1) align 8 %to, ptr addrspace(1) align 8 %from, i64 1099511627776, i1 false)
  ret void
}

; A kernel that is also called gets a wrapper, and ContractionOff reaches it from a callee
; CHECK: OpEntryPoint Kernel .* "inner"
; CHECK: OpExecutionMode .* ContractionOff
; CHECK: OpExecutionMode .* ContractionOff
; IN: 40000000
; OUT: 40c00000
target triple = "spirv64-unknown-unknown"

define spir_kernel void @inner(ptr addrspace(1) %out, float %x, i1 %add) {
  %square = fmul float %x, %x
  %sum = fadd float %square, %x
  %result = select i1 %add, float %sum, float %square
  store float %result, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load float, ptr addrspace(1) %in
  call void @inner(ptr addrspace(1) %out, float %x, i1 true)
  ret void
}

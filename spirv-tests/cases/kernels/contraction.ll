; (1 + 2^-12)^2 - (1 + 2^-11) is 0 in two roundings, and 2^-24 when fused. A callee forbids fusing for its kernel.
; CHECK: OpExecutionMode .* ContractionOff
; CHECK-NOT: OpSource
; IN: 3f800800 bf801000
; OUT: 0 33800000
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load float, ptr addrspace(1) %in
  %second = getelementptr float, ptr addrspace(1) %in, i64 1
  %y = load float, ptr addrspace(1) %second
  %apart = call spir_func float @square_and_add(float %x, float %y)
  store float %apart, ptr addrspace(1) %out
  %fused = call float @llvm.fma.f32(float %x, float %x, float %y)
  %next = getelementptr float, ptr addrspace(1) %out, i64 1
  store float %fused, ptr addrspace(1) %next
  ret void
}

define internal spir_func float @square_and_add(float %x, float %y) {
  %square = fmul float %x, %x
  %sum = fadd float %square, %y
  ret float %sum
}

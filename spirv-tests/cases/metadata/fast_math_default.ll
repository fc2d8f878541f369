; FPFastMathDefault takes a type and a constant, and excludes ContractionOff.
; FLAGS: --spirv-ext=+SPV_KHR_float_controls2
; CHECK: OpExecutionModeId %\w+ FPFastMathDefault %float %uint_3
; CHECK-NOT: ContractionOff
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p, float %x) {
  %square = fmul float %x, %x
  store float %square, ptr addrspace(1) %p
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 6028, float poison, i32 3}

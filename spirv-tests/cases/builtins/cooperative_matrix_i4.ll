; A cooperative matrix of 4-bit integers.
; FLAGS: --spirv-ext=+SPV_KHR_cooperative_matrix,+SPV_INTEL_int4
; CHECK: OpCapability Int4CooperativeMatrixINTEL
; CHECK: OpTypeInt 4 0
target triple = "spir64"

define spir_func void @accept_matrix(target("spirv.CooperativeMatrixKHR", i4, 3, 16, 32, 1) %matrix) {
  ret void
}

; SYCL declares the length of a matrix as a size_t.
; FLAGS: --spirv-ext=+SPV_KHR_cooperative_matrix
; CHECK: OpCooperativeMatrixLengthKHR %uint
; CHECK: OpUConvert %ulong
target triple = "spir64-unknown-unknown"
declare spir_func i64 @__spirv_CooperativeMatrixLengthKHR(target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2))
declare spir_func target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) @__spirv_CompositeConstruct(float)
define spir_kernel void @test(ptr addrspace(1) %output) {
  %matrix = call spir_func target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) @__spirv_CompositeConstruct(float 0.0)
  %length = call spir_func i64 @__spirv_CooperativeMatrixLengthKHR(target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) %matrix)
  store i64 %length, ptr addrspace(1) %output
  ret void
}

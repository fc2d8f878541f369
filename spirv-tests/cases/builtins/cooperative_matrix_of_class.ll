; SYCL loads a matrix through a pointer to a class that wraps the component type.
; FLAGS: --spirv-ext=+SPV_KHR_cooperative_matrix
; CHECK: OpBitcast %_ptr_CrossWorkgroup_half
; CHECK: OpCooperativeMatrixLoadKHR
target triple = "spir64-unknown-unknown"
declare spir_func target("spirv.CooperativeMatrixKHR", half, 3, 8, 16, 0) @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1N4sycl4halfEimi(ptr addrspace(1), i32, i64, i32)
define spir_kernel void @test(ptr addrspace(1) %source) {
  %matrix = call spir_func target("spirv.CooperativeMatrixKHR", half, 3, 8, 16, 0) @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1N4sycl4halfEimi(ptr addrspace(1) %source, i32 0, i64 16, i32 0)
  ret void
}

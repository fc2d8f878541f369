; Each word has the source lanes of a rotation by 3, and of one by 1 within clusters of 4.
; FLAGS: --spirv-ext=+SPV_KHR_subgroup_rotate
; REQUIRES: cl_khr_subgroup_rotate
; GLOBAL: 8
; LOCAL: 8
; OUT: 00000031 00000042 00000053 00000060 00000075 00000006 00000017 00000024
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) !intel_reqd_sub_group_size !{i32 8} {
  %lane = call spir_func i32 @_Z22get_sub_group_local_idv()
  %whole = call spir_func i32 @_Z16sub_group_rotateii(i32 %lane, i32 3)
  %clustered = call spir_func i32 @_Z26sub_group_clustered_rotateiij(i32 %lane, i32 1, i32 4)
  %high = shl i32 %whole, 4
  %both = or i32 %high, %clustered
  %target = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %both, ptr addrspace(1) %target
  ret void
}

declare spir_func i32 @_Z22get_sub_group_local_idv()
declare spir_func i32 @_Z16sub_group_rotateii(i32, i32)
declare spir_func i32 @_Z26sub_group_clustered_rotateiij(i32, i32, i32)

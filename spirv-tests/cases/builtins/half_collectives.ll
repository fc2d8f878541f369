; The minimum and the maximum of `half` in a subgroup and in a work-group, with the identity of an exclusive scan.
; REQUIRES: cl_khr_fp16
; GLOBAL: 4
; LOCAL: 4
; IN: c0003c00 38004400
; OUT: 7c00c000 00004400 3c00c000 00004400 c000c000 00004400 c000c000 00004400
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func half @_Z20sub_group_reduce_minDh(half)
declare spir_func half @_Z28sub_group_scan_exclusive_minDh(half)
declare spir_func half @_Z21work_group_reduce_maxDh(half)

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %source = getelementptr half, ptr addrspace(1) %in, i64 %id
  %value = load half, ptr addrspace(1) %source
  %minimum = call spir_func half @_Z20sub_group_reduce_minDh(half %value)
  %preceding = call spir_func half @_Z28sub_group_scan_exclusive_minDh(half %value)
  %maximum = call spir_func half @_Z21work_group_reduce_maxDh(half %value)
  %one = insertelement <4 x half> zeroinitializer, half %minimum, i32 0
  %two = insertelement <4 x half> %one, half %preceding, i32 1
  %three = insertelement <4 x half> %two, half %maximum, i32 2
  %target = getelementptr <4 x half>, ptr addrspace(1) %out, i64 %id
  store <4 x half> %three, ptr addrspace(1) %target
  ret void
}

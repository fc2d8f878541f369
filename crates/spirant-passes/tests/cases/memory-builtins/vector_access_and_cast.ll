; `vload3`, `vstore3` and `to_local` become ordinary operations.
target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

declare <3 x float> @_Z6vload3mPU3AS1Kf(i64, ptr addrspace(1))
declare void @_Z7vstore3Dv3_fmPU3AS3f(<3 x float>, i64, ptr addrspace(3))
declare ptr addrspace(3) @__to_local(ptr addrspace(4))

define void @copy(ptr addrspace(1) %from, ptr addrspace(4) %to, i64 %index) {
  %value = call <3 x float> @_Z6vload3mPU3AS1Kf(i64 %index, ptr addrspace(1) %from)
  %local = call ptr addrspace(3) @__to_local(ptr addrspace(4) %to)
  call void @_Z7vstore3Dv3_fmPU3AS3f(<3 x float> %value, i64 %index, ptr addrspace(3) %local)
  ret void
}

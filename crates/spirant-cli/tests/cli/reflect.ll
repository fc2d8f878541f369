target triple = "spirv64"

@tile = internal addrspace(3) global [16 x float] undef
@counter = internal addrspace(3) global i64 undef
@shared = external addrspace(3) global [0 x i32]
@table = external addrspace(1) global i32

declare void @misspelt()
declare void @unused()
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare double @_Z20__spirv_SpecConstantid(i32, double)
declare i64 @_Z13get_global_idj(i32)

define internal void @helper() {
  %scale = call double @_Z20__spirv_SpecConstantid(i32 7, double 1.0)
  store double %scale, ptr addrspace(3) @counter
  call void @misspelt()
  ret void
}

define spir_kernel void @fixed(ptr addrspace(1) %out, ptr addrspace(2) %in, ptr addrspace(3) %scratch,
    <3 x float> %vector, ptr byval({ i8, i32 }) %pair, target("spirv.Sampler") %sampler,
    target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) !reqd_work_group_size !0 {
  %count = call i32 @_Z20__spirv_SpecConstantii(i32 3, i32 -2)
  store i32 %count, ptr addrspace(3) @tile
  store i32 %count, ptr addrspace(1) @table
  call void @helper()
  ret void
}

define spir_kernel void @dynamic() {
  %index = call i64 @_Z13get_global_idj(i32 0)
  store i64 %index, ptr addrspace(3) @shared
  ret void
}

!0 = !{i32 8, i32 2, i32 1}

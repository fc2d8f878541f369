; Multiplies each element of a buffer by a factor, one element for each work-item.
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @scale(ptr addrspace(1) %data, float %factor) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %element = getelementptr inbounds float, ptr addrspace(1) %data, i64 %id
  %old = load float, ptr addrspace(1) %element
  %new = fmul float %old, %factor
  store float %new, ptr addrspace(1) %element
  ret void
}

; A driver must not take an internal function for the builtin whose name it has
; CHECK: OpName .* "own._Z3powff"
; GLOBAL: 16
; LOCAL: 16
; IN: 40000000
; OUT: 40a00000
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func float @_Z3powff(float %x, float %y) noinline {
  %sum = fadd float %x, %y
  ret float %sum
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr float, ptr addrspace(1) %in, i64 %id
  %x = load float, ptr addrspace(1) %from
  %y = call spir_func float @_Z3powff(float %x, float 3.0)
  %to = getelementptr float, ptr addrspace(1) %out, i64 %id
  store float %y, ptr addrspace(1) %to
  ret void
}

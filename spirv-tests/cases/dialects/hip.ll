; HIP as clang passes it. Variables keep their names for the runtime, and +all gives nothing that a driver rejects.
; FLAGS: --spirv-max-version=1.1 --spirv-ext=+all
; CHECK: LinkageAttributes "weights" Export
; CHECK: LinkageAttributes "scale" Export
; CHECK-NOT: SPV_KHR_fma|SPV_EXT_arithmetic_fence|SPV_KHR_bfloat16|SPV_INTEL_arbitrary|OpDecorate %scale Constant
; IN: 1
; OUT: 41000000
target triple = "spirv64"

@weights = addrspace(1) externally_initialized global [2 x float] [float 1.0, float 3.0], align 4
@scale = addrspace(1) externally_initialized constant bfloat 0xR4000, align 2
@_ZZ4testE4tile = internal addrspace(3) global float undef, align 4

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %index = load i32, ptr addrspace(1) %in
  %odd = trunc i32 %index to i3
  %from = getelementptr float, ptr addrspace(4) addrspacecast (ptr addrspace(1) @weights to ptr addrspace(4)), i3 %odd
  %weight = load float, ptr addrspace(4) %from
  %narrow = load bfloat, ptr addrspace(1) @scale
  %scale = fpext bfloat %narrow to float
  %fenced = call float @llvm.arithmetic.fence.f32(float %weight)
  %product = call float @llvm.fma.f32(float %fenced, float %scale, float 0.0)
  store float 2.0, ptr addrspace(3) @_ZZ4testE4tile
  %old = atomicrmw fadd ptr addrspace(4) addrspacecast (ptr addrspace(3) @_ZZ4testE4tile to ptr addrspace(4)), float %product syncscope("workgroup") monotonic
  %sum = load float, ptr addrspace(3) @_ZZ4testE4tile
  store float %sum, ptr addrspace(1) %out
  ret void
}

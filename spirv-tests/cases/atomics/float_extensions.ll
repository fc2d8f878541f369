; An allowed extension replaces the compare-exchange loop.
; FLAGS: --spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float16_add
; FLAGS: --spirv-ext=+SPV_EXT_shader_atomic_float_min_max
; CHECK: OpAtomicFAddEXT %float
; CHECK: OpFNegate %double
; CHECK: OpAtomicFAddEXT %double
; CHECK: OpAtomicFAddEXT %half
; CHECK: OpAtomicFMinEXT %float
; CHECK: OpAtomicFMaxEXT %half
; CHECK-NOT: OpAtomicCompareExchange
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %p, float %f, double %d, half %h) {
  atomicrmw fadd ptr addrspace(1) %p, float %f monotonic
  atomicrmw fsub ptr addrspace(1) %p, double %d monotonic
  atomicrmw fadd ptr addrspace(1) %p, half %h monotonic
  atomicrmw fmin ptr addrspace(1) %p, float %f monotonic
  atomicrmw fmax ptr addrspace(1) %p, half %h monotonic
  ret void
}

; The half extension implies its base extension, but a float still uses the compare-exchange loop.
; FLAGS: --spirv-ext=+SPV_EXT_shader_atomic_float16_add
; CHECK: OpAtomicFAddEXT %half
; CHECK: OpAtomicCompareExchange
; CHECK-NOT: AtomicFloat32AddEXT
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %p) {
  atomicrmw fadd ptr addrspace(1) %p, half 1.0 monotonic
  atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic
  ret void
}

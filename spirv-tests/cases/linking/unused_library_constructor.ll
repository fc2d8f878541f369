; The constructors of a library that nothing uses are left out.
; FLAGS: --library inputs/constructed_variable.ll
; CHECK-NOT: Initializer
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  ret void
}

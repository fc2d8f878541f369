; The constructors of a library run if anything of it is linked.
; FLAGS: --library inputs/constructed_variable.ll
; OUT: 0000002a
; BROKEN-ON: pocl does not run constructors
target triple = "spir64-unknown-unknown"

@scale = external addrspace(1) global i32

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %value = load i32, ptr addrspace(1) @scale
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; printf cannot read its arguments from the buffer that an indirect call passes.
; ERROR: the variadic builtin @printf can only be called directly
target triple = "spir64"

declare spir_func i32 @printf(ptr addrspace(2), ...)

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  store ptr @printf, ptr addrspace(1) %out
  ret void
}

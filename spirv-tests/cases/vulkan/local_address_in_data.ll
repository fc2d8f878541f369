; The address of local memory differs between kernels, so no buffer can hold it.
; FLAGS: --target-env vulkan1.3
; ERROR: expected a number or a 64-bit address in global memory
target triple = "spir64-unknown-unknown"

@shared = addrspace(3) global i32 undef
@address = addrspace(1) global ptr addrspace(3) @shared

define spir_kernel void @test() {
  store ptr addrspace(3) null, ptr addrspace(1) @address
  ret void
}

; The architecture `spirv` is 64-bit kernel IR if the module has a kernel.
; CHECK: OpMemoryModel Physical64 OpenCL
; OUT: 00000007
target triple = "spirv-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  store i32 7, ptr addrspace(1) %out
  ret void
}

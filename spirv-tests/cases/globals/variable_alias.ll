; An exported alias of a variable is the same memory
; CHECK: LinkageAttributes "other" Export
; IN: 00000007
; OUT: 00000007
target triple = "spirv64-unknown-unknown"

@data = internal addrspace(1) global i32 0
@other = alias i32, ptr addrspace(1) @data

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load i32, ptr addrspace(1) %in
  store volatile i32 %x, ptr addrspace(1) @other
  %y = load volatile i32, ptr addrspace(1) @data
  store i32 %y, ptr addrspace(1) %out
  ret void
}

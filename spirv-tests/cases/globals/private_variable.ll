; A variable in address space 0 that is only accessed needs no flag
; IN: 00000003
; OUT: 00000008
target triple = "spirv64-unknown-unknown"

@count = internal global i32 5

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %step = load i32, ptr addrspace(1) %in
  %old = load i32, ptr @count
  %new = add i32 %old, %step
  store i32 %new, ptr @count
  %seen = load volatile i32, ptr @count
  store i32 %seen, ptr addrspace(1) %out
  ret void
}

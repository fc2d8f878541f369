; A mutable available_externally variable is defined elsewhere.
; CHECK: "count" Import
target triple = "spir64-unknown-unknown"

@count = available_externally addrspace(1) global i32 1

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  store i32 2, ptr addrspace(1) @count
  ret void
}

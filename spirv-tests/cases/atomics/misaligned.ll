; ERROR: expected align 4, found align 2
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %p) {
  atomicrmw add ptr addrspace(1) %p, i32 1 monotonic, align 2
  ret void
}

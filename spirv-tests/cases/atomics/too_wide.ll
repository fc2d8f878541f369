; ERROR: expected 8, 16, 32 or 64 bits, found 128
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %p) {
  atomicrmw add ptr addrspace(1) %p, i128 1 monotonic
  ret void
}

; Without a data layout, an alignment that is left out comes from LLVM's default, in which an i64 needs only 4.
; CHECK: OpLoad %ulong \S+ Aligned 4
; CHECK: OpStore \S+ \S+ Aligned 4
; CHECK: OpLoad %v3float \S+ Aligned 16
target triple = "spir-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca { i8, i64 }
  %pointer = alloca ptr addrspace(1)
  %long = load i64, ptr addrspace(1) %in
  store i64 %long, ptr addrspace(1) %out
  %vector = load <3 x float>, ptr addrspace(1) %in
  store <3 x float> %vector, ptr addrspace(1) %out
  %pair = load { i8, i64 }, ptr %slot
  store { i8, i64 } %pair, ptr addrspace(1) %out
  store ptr addrspace(1) %in, ptr %pointer
  %old = atomicrmw add ptr addrspace(1) %out, i32 1 monotonic
  ret void
}

; Scopes and orderings. An ordering covers global and local memory (768), and success is as strong as failure.
; CHECK: OpAtomicIAdd %uint %\w+ %uint_0 %uint_0 %
; CHECK: OpAtomicLoad %uint %\w+ %uint_1 %uint_770$
; CHECK: OpAtomicStore %\w+ %uint_2 %uint_772 %
; CHECK: OpAtomicCompareExchange %uint %\w+ %uint_3 %uint_776 %uint_770 %
; CHECK: OpMemoryBarrier %uint_4 %uint_784$
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %p, i32 %x) {
  atomicrmw add ptr addrspace(1) %p, i32 %x monotonic
  %y = load atomic i32, ptr addrspace(1) %p syncscope("device") acquire, align 4
  store atomic i32 %y, ptr addrspace(1) %p syncscope("workgroup") release, align 4
  cmpxchg ptr addrspace(1) %p, i32 %x, i32 %y syncscope("subgroup") release acquire
  fence syncscope("singlethread") seq_cst
  ret void
}

; `singlethread` widens to the work-group (2), and success is ordered at least as strongly as failure.
target triple = "spir64-unknown-unknown"

define void @test(ptr addrspace(1) %p) {
  %value = load atomic i32, ptr addrspace(1) %p syncscope("singlethread") acquire, align 4
  store atomic i32 %value, ptr addrspace(1) %p syncscope("device") monotonic, align 4
  %old = atomicrmw umax ptr addrspace(1) %p, i32 1 seq_cst
  %pair = cmpxchg ptr addrspace(1) %p, i32 1, i32 2 release acquire
  fence syncscope("workgroup") acq_rel
  ret void
}


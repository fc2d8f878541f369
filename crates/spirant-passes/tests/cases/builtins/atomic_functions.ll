; Work-item scope widens to the work-group, a failed exchange alone writes `expected`, and an operation that has
; no instruction becomes an LLVM atomic.
target triple = "spir64-unknown-unknown"

define void @test(ptr addrspace(1) %p, ptr %expected, i32 %order) {
  %old = call i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1) %p)
  %value = call i32 @_Z20atomic_load_explicitPU3AS1VU7_Atomici12memory_order12memory_scope(ptr addrspace(1) %p, i32 %order, i32 0)
  %is_equal = call i1 @_Z30atomic_compare_exchange_strongPU3AS1VU7_AtomiciPii(ptr addrspace(1) %p, ptr %expected, i32 1)
  %total = call float @_Z16atomic_fetch_subPU3AS1VU7_Atomicff(ptr addrspace(1) %p, float 1.0)
  %flags = call i16 @__spirv_AtomicOr(ptr addrspace(1) %p, i32 2, i32 258, i16 4)
  ret void
}

declare i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1))
declare i32 @_Z20atomic_load_explicitPU3AS1VU7_Atomici12memory_order12memory_scope(ptr addrspace(1), i32, i32)
declare i1 @_Z30atomic_compare_exchange_strongPU3AS1VU7_AtomiciPii(ptr addrspace(1), ptr, i32)
declare float @_Z16atomic_fetch_subPU3AS1VU7_Atomicff(ptr addrspace(1), float)
declare i16 @__spirv_AtomicOr(ptr addrspace(1), i32, i32, i16)

; C++ allows a failure ordering stronger than the success ordering. SPIR-V does not, so release becomes acquire-release.
; CHECK: OpAtomicCompareExchange %uint %\w+ %uint_1 %uint_520 %uint_514
target triple = "spir64-unknown-unknown"

define i1 @f(ptr addrspace(1) %object, ptr %expected) {
  %done = call i1 @_Z39atomic_compare_exchange_strong_explicitPU3AS1VU7_AtomiciPii12memory_orderS3_(ptr addrspace(1) %object, ptr %expected, i32 1, i32 3, i32 2)
  ret i1 %done
}

declare i1 @_Z39atomic_compare_exchange_strong_explicitPU3AS1VU7_AtomiciPii12memory_orderS3_(ptr addrspace(1), ptr, i32, i32, i32)

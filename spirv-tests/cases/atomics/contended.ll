; 4,096 work-items update two bytes and a short of one word, a float, a wrapping counter and a local word at once.
; A lost update, or one that disturbs its neighbours, changes a total.
; GLOBAL: 4096
; LOCAL: 64
; OUT: 30000000 45800000 60 1000
target triple = "spir64-unknown-unknown"

@turns = internal addrspace(3) global i32 poison

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  atomicrmw add ptr addrspace(1) %out, i8 1 monotonic
  %second = getelementptr i8, ptr addrspace(1) %out, i64 1
  atomicrmw xor ptr addrspace(1) %second, i8 90 acq_rel
  %short = getelementptr i8, ptr addrspace(1) %out, i64 2
  atomicrmw add ptr addrspace(1) %short, i16 3 syncscope("device") monotonic
  %sum = getelementptr i32, ptr addrspace(1) %out, i64 1
  atomicrmw fadd ptr addrspace(1) %sum, float 1.0 seq_cst
  %counter = getelementptr i32, ptr addrspace(1) %out, i64 2
  atomicrmw uinc_wrap ptr addrspace(1) %counter, i32 999 monotonic

  store atomic i32 0, ptr addrspace(3) @turns syncscope("workgroup") monotonic, align 4
  call spir_func void @_Z7barrierj(i32 1)
  %turn = atomicrmw uinc_wrap ptr addrspace(3) @turns, i32 100 syncscope("workgroup") monotonic
  %is.last = icmp eq i32 %turn, 63
  %finished = select i1 %is.last, i32 64, i32 0
  %total = getelementptr i32, ptr addrspace(1) %out, i64 3
  atomicrmw add ptr addrspace(1) %total, i32 %finished monotonic
  ret void
}

declare spir_func void @_Z7barrierj(i32) convergent

; Atomic operations on a pointer, and on a private byte, which has no word around it.
; IN: 11 22
; OUT: 11 1 22 5 4
target triple = "spir64-unknown-unknown"

@slot = internal addrspace(3) global ptr addrspace(1) poison

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %byte = alloca i8
  %next = getelementptr i32, ptr addrspace(1) %in, i64 1
  store atomic ptr addrspace(1) %in, ptr addrspace(3) @slot release, align 8
  %first = atomicrmw xchg ptr addrspace(3) @slot, ptr addrspace(1) %out seq_cst
  %pair = cmpxchg weak ptr addrspace(3) @slot, ptr addrspace(1) %out, ptr addrspace(1) %next seq_cst monotonic
  %second = load atomic ptr addrspace(1), ptr addrspace(3) @slot acquire, align 8
  store atomic i8 5, ptr %byte monotonic, align 1
  %old = atomicrmw udec_wrap ptr %byte, i8 9 monotonic
  %new = load i8, ptr %byte

  %a = load i32, ptr addrspace(1) %first
  store i32 %a, ptr addrspace(1) %out
  %replaced = extractvalue { ptr addrspace(1), i1 } %pair, 1
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i1 %replaced, ptr addrspace(1) %out.1
  %b = load i32, ptr addrspace(1) %second
  %out.2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %b, ptr addrspace(1) %out.2
  %out.3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i8 %old, ptr addrspace(1) %out.3
  %out.4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i8 %new, ptr addrspace(1) %out.4
  ret void
}

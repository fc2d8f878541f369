; `to_private`, `to_local` and `to_global` give null for a pointer to any other memory. Each is one bit of a result.
; BROKEN-ON: intel all its memory is in one address space
; BROKEN-ON: pocl all its memory is in one address space
; OUT: 00000001 00000002 00000004 00000000
target triple = "spir64-unknown-unknown"

@shared = internal addrspace(3) global i32 undef

declare ptr @__to_private(ptr addrspace(4))
declare ptr addrspace(3) @__to_local(ptr addrspace(4))
declare ptr addrspace(1) @__to_global(ptr addrspace(4))

define internal void @classify(ptr addrspace(4) %pointer, ptr addrspace(1) %out, i64 %index) noinline {
  %private = call ptr @__to_private(ptr addrspace(4) %pointer)
  %local = call ptr addrspace(3) @__to_local(ptr addrspace(4) %pointer)
  %global = call ptr addrspace(1) @__to_global(ptr addrspace(4) %pointer)
  %is_private = icmp ne ptr %private, null
  %is_local = icmp ne ptr addrspace(3) %local, null
  %is_global = icmp ne ptr addrspace(1) %global, null
  %private_bit = select i1 %is_private, i32 1, i32 0
  %local_bit = select i1 %is_local, i32 2, i32 0
  %global_bit = select i1 %is_global, i32 4, i32 0
  %low_bits = or i32 %private_bit, %local_bit
  %bits = or i32 %low_bits, %global_bit
  %result = getelementptr i32, ptr addrspace(1) %out, i64 %index
  store i32 %bits, ptr addrspace(1) %result
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %word = alloca i32
  %private = addrspacecast ptr %word to ptr addrspace(4)
  %global = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
  call void @classify(ptr addrspace(4) %private, ptr addrspace(1) %out, i64 0)
  call void @classify(ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4)), ptr addrspace(1) %out, i64 1)
  call void @classify(ptr addrspace(4) %global, ptr addrspace(1) %out, i64 2)
  call void @classify(ptr addrspace(4) null, ptr addrspace(1) %out, i64 3)
  ret void
}

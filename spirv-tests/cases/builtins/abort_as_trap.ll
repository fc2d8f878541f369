; Without SPV_KHR_abort, `__spirv_AbortKHR` ends the work-item, as do `abort` and `__cxa_pure_virtual`.
; CHECK-NOT: " Import
; GLOBAL: 4
; OUT: 00000007 00000000 00000000 00000000
target triple = "spir64-unknown-unknown"

define internal spir_func void @check_id(i32 %id) {
  switch i32 %id, label %exit [ i32 1, label %instruction  i32 2, label %library  i32 3, label %pure ]
instruction:
  call spir_func void @_Z16__spirv_AbortKHRj(i32 %id)
  br label %exit
library:
  call spir_func void @abort()
  br label %exit
pure:
  call spir_func void @__cxa_pure_virtual()
  br label %exit
exit:
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %narrow = trunc i64 %id to i32
  call spir_func void @check_id(i32 %narrow)
  %address = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 7, ptr addrspace(1) %address
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z16__spirv_AbortKHRj(i32)
declare spir_func void @abort()
declare spir_func void @__cxa_pure_virtual()

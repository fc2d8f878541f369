; An undefined weak function is null, and its guarded call leaves no import.
; CHECK-NOT: Import$
; OUT: 00000007
target triple = "spir64-unknown-unknown"

declare extern_weak spir_func i32 @hook()

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %exists = icmp ne ptr @hook, null
  br i1 %exists, label %call, label %exit
call:
  %hooked = call spir_func i32 @hook()
  br label %exit
exit:
  %result = phi i32 [ 7, %entry ], [ %hooked, %call ]
  store i32 %result, ptr addrspace(1) %out
  ret void
}

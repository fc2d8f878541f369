; A trap in a called kernel ends the work-item, so the guarded store does not run.
; LLVM: 19
; IN: 00000005
; OUT: 00000001
target triple = "spir64-unknown-unknown"

declare void @llvm.trap()

define spir_kernel void @check_bounds(i32 %index) {
  %is_valid = icmp ult i32 %index, 4
  br i1 %is_valid, label %exit, label %fail
fail:
  call void @llvm.trap()
  unreachable
exit:
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  store i32 1, ptr addrspace(1) %out
  %index = load i32, ptr addrspace(1) %in
  call spir_kernel void @check_bounds(i32 %index)
  store i32 2, ptr addrspace(1) %out
  ret void
}

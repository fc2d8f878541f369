; `OpAbortKHR` terminates its block.
; FLAGS: --spirv-ext=+SPV_KHR_abort
; CHECK: OpAbortKHR %uint 
; CHECK-NOT: OpUnreachable
target triple = "spir64"

declare spir_func void @_Z16__spirv_AbortKHRj(i32)

define spir_kernel void @check_status(i32 %status) {
  %is_zero = icmp eq i32 %status, 0
  br i1 %is_zero, label %success, label %failure
failure:
  call spir_func void @_Z16__spirv_AbortKHRj(i32 %status)
  unreachable
success:
  ret void
}

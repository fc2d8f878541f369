; rustc's own GPU target is CUDA's dialect. One panic has the legacy mangling, and one calls the handler.
; FLAGS: --no-undefined
; GLOBAL: 5
; LOCAL: 5
; OUT: 00000000 00000001 00000002 00000000 00000000
target datalayout = "e-p6:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, ptr %in) {
entry:
  %index = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_in_bounds = icmp ult i32 %index, 3
  br i1 %is_in_bounds, label %write, label %panic
panic:
  %is_first = icmp eq i32 %index, 3
  br i1 %is_first, label %bounds_check, label %handler
bounds_check:
  call void @_ZN4core9panicking18panic_bounds_check17h0123456789abcdefE(i64 3, i64 3, ptr null)
  unreachable
handler:
  call void @_RNvCsGIExRX8pES_7___rustc17rust_begin_unwind(ptr null)
  unreachable
write:
  %element = getelementptr i32, ptr %out, i32 %index
  store i32 %index, ptr %element
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @_ZN4core9panicking18panic_bounds_check17h0123456789abcdefE(i64, i64, ptr) noreturn
declare void @_RNvCsGIExRX8pES_7___rustc17rust_begin_unwind(ptr) noreturn

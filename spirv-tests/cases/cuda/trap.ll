; `__trap()` ends the thread from any call depth.
; GLOBAL: 2
; LOCAL: 2
; OUT: 00000001 00000000
target triple = "nvptx64-nvidia-cuda"

define internal void @check_is_zero(i32 %value) noinline {
entry:
  %is_zero = icmp eq i32 %value, 0
  br i1 %is_zero, label %exit, label %trap
trap:
  call void asm sideeffect "trap;", ""()
  br label %exit
exit:
  ret void
}

define ptx_kernel void @test(ptr %out, ptr %in) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  call void @check_is_zero(i32 %thread)
  %element = getelementptr i32, ptr %out, i32 %thread
  store i32 1, ptr %element
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

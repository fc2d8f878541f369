; Every thread reaches these barriers, so the kernel keeps its form: the exits are uniform or follow the last barrier.
; CHECK: OpFunctionCall
; CHECK-NOT: spirant.barrier
; TEXT-ONLY: llvm-as upgrades the old barriers to other instructions
target triple = "nvptx64-nvidia-cuda"

define internal void @synchronize() {
  call void @llvm.nvvm.barrier0()
  ret void
}

define ptx_kernel void @test(ptr %out, ptr byval(i32) %count) {
entry:
  %counter = alloca i32
  store i32 0, ptr %counter
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %is_idle = icmp eq i32 %block, 7
  br i1 %is_idle, label %exit, label %loop
loop:
  %sum = phi i32 [%thread, %entry], [%next_sum, %latch]
  switch i32 %thread, label %impossible [i32 0, label %write  i32 1, label %latch]
impossible:
  unreachable
write:
  store i32 %sum, ptr %out
  br label %latch
latch:
  call void @synchronize()
  %index = load i32, ptr %counter
  %next = add i32 %index, 1
  store i32 %next, ptr %counter
  %next_sum = add i32 %sum, %index
  %limit = load i32, ptr %count
  %continues = icmp ult i32 %next, %limit
  br i1 %continues, label %loop, label %check
check:
  %is_first = icmp eq i32 %thread, 0
  br i1 %is_first, label %failed, label %exit
failed:
  call void @llvm.trap()
  unreachable
exit:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare void @llvm.nvvm.barrier0()
declare void @llvm.trap()

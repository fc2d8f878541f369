; In each of 3 iterations, a callee traps in the last 5 running threads, and counts the others. It changes its `byval` copy.
; GLOBAL: 16
; LOCAL: 16
; TEXT-ONLY: llvm-as upgrades the old barriers to other instructions
; OUT: 00000015 00000013 00000013 00000013 00000013 00000013 0000000c 0000000c 0000000c 0000000c 0000000c 00000000
target triple = "nvptx64-nvidia-cuda"

define internal i32 @count_threads(ptr byval(i32) %bias, i32 %limit) noinline {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_running = icmp ult i32 %thread, %limit
  br i1 %is_running, label %running, label %failed
failed:
  call void @llvm.trap()
  unreachable
running:
  %count = call i32 @llvm.nvvm.barrier0.popc(i32 1)
  %old = load i32, ptr %bias
  %sum = add i32 %old, %count
  store i32 %sum, ptr %bias
  ret i32 %sum
}

define ptx_kernel void @test(ptr %out, ptr %in) {
entry:
  %bias = alloca i32
  store i32 1, ptr %bias
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %element = getelementptr i32, ptr %out, i32 %thread
  br label %loop
loop:
  %limit = phi i32 [11, %entry], [%next_limit, %loop]
  %total = phi i32 [0, %entry], [%next_total, %loop]
  %count = call i32 @count_threads(ptr byval(i32) %bias, i32 %limit)
  %next_total = add i32 %total, %count
  store i32 %next_total, ptr %element
  %next_limit = sub i32 %limit, 5
  %continues = icmp sgt i32 %next_limit, 0
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.barrier0.popc(i32)
declare void @llvm.trap()

; Only odd iterations have a barrier, so the merged barrier resumes in the middle of a loop. The last threads return.
; GLOBAL: 8
; LOCAL: 8
; TEXT-ONLY: llvm-as upgrades the old barriers to other instructions
; OUT: 00000019 00000019 00000019 00000000
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, ptr %in) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %element = getelementptr i32, ptr %out, i32 %thread
  %is_active = icmp ult i32 %thread, 3
  br i1 %is_active, label %loop, label %exit
loop:
  %index = phi i32 [0, %entry], [%next_index, %latch]
  %total = phi i32 [0, %entry], [%next_total, %latch]
  %is_odd = trunc i32 %index to i1
  br i1 %is_odd, label %synchronize, label %latch
synchronize:
  %count = call i32 @llvm.nvvm.barrier0.popc(i32 1)
  br label %latch
latch:
  %term = phi i32 [%count, %synchronize], [4, %loop]
  %next_total = add i32 %total, %term
  store i32 %next_total, ptr %element
  %next_index = add i32 %index, 1
  %continues = icmp ult i32 %next_index, 7
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.barrier0.popc(i32)

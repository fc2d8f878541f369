; A barrier after a divergent exit cannot be merged with those of a recursive function.
; ERROR: must be inlined into its kernel
; TEXT-ONLY: llvm-as upgrades the old barriers to other instructions
target triple = "nvptx64-nvidia-cuda"

define internal void @descend(i32 %depth) {
entry:
  call void @llvm.nvvm.barrier0()
  %is_leaf = icmp eq i32 %depth, 0
  br i1 %is_leaf, label %exit, label %recurse
recurse:
  %next = sub i32 %depth, 1
  call void @descend(i32 %next)
  br label %exit
exit:
  ret void
}

define ptx_kernel void @test(i32 %depth) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_active = icmp ult i32 %thread, 3
  br i1 %is_active, label %active, label %exit
active:
  call void @descend(i32 %depth)
  br label %exit
exit:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier0()

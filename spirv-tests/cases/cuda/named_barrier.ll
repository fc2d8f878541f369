; A barrier for a part of a block is an error.
; ERROR: expected a barrier for all threads of one block
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, i64 %operand) {
  call void @llvm.nvvm.barrier.cta.sync.count(i32 1, i32 64)
  ret void
}

declare void @llvm.nvvm.barrier.cta.sync.count(i32, i32)

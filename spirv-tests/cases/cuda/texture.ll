; A texture is an error.
; ERROR: textures and surfaces are unsupported
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, i64 %operand) {
  call i32 @llvm.nvvm.txq.width(i64 %operand)
  ret void
}

declare i32 @llvm.nvvm.txq.width(i64)

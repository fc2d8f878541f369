; A modifier is never ignored.
; ERROR: the modifier .sat of the instruction `add.sat.s32` is unsupported
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, i64 %operand) {
  call i32 asm "add.sat.s32 $0, $1, $1;", "=r,r"(i32 1)
  ret void
}

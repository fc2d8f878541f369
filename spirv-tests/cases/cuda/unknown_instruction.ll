; Inline PTX that has no translation is an error.
; ERROR: cannot translate inline PTX: the instruction `bar.arrive` is unsupported
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, i64 %operand) {
  call void asm sideeffect "bar.arrive 1, 64;", ""()
  ret void
}

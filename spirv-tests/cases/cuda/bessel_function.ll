; A function that only libdevice defines is an error without it.
; ERROR: only libdevice defines it
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, i64 %operand) {
  call float @__nv_j0f(float 1.0)
  ret void
}

declare float @__nv_j0f(float)

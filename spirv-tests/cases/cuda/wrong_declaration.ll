; A wrong declaration is an error, and not invalid output.
; ERROR: cannot translate __nv_popc: operand: expected i32, found i64
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, i64 %operand) {
  call i32 @__nv_popc(i64 %operand)
  ret void
}

declare i32 @__nv_popc(i64)

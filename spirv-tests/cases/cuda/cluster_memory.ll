; Distributed shared memory is an error.
; ERROR: NVVM address space: expected 0, 1, 3, 4 or 5, found 7
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, i64 %operand) {
  %shared = inttoptr i64 %operand to ptr addrspace(7)
  ret void
}

; Bitcode holds each of these constants once. The text repeats them, and must still give the same bytes.
; IN: 00000001
; OUT: 0000000e
target triple = "spir64-unknown-unknown"

@seven = internal addrspace(1) constant [2 x i32] [i32 0, i32 7]

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load i32, ptr addrspace(4) getelementptr (i32, ptr addrspace(4) addrspacecast (ptr addrspace(1) @seven to ptr addrspace(4)), i32 1)
  %b = load i32, ptr addrspace(4) getelementptr (i32, ptr addrspace(4) addrspacecast (ptr addrspace(1) @seven to ptr addrspace(4)), i32 1)
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

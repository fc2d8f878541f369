; Adjacent accesses keep their order against an access that aliases them, and against each other where they overlap.
; IN: 04030201 08070605 0c0b0a09 100f0e0d
; OUT: 100f0e0d 0c0b0a09 02010605 04030201 08070605 00000007 0000ff07 00000009
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %in.4 = getelementptr i8, ptr addrspace(1) %in, i64 4
  %in.8 = getelementptr i8, ptr addrspace(1) %in, i64 8
  %pair = load <2 x i32>, ptr addrspace(1) %in.8, align 8
  %word0 = load i32, ptr addrspace(1) %in, align 16
  %word1 = load i32, ptr addrspace(1) %in.4, align 4
  %swapped = shufflevector <2 x i32> %pair, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %half0 = trunc i32 %word0 to i16
  %half1 = trunc i32 %word1 to i16
  %out.8 = getelementptr i8, ptr addrspace(1) %out, i64 8
  %out.10 = getelementptr i8, ptr addrspace(1) %out, i64 10
  %out.12 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i32 %word0, ptr addrspace(1) %out.12, align 4
  store i16 %half0, ptr addrspace(1) %out.10, align 2
  store <2 x i32> %swapped, ptr addrspace(1) %out, align 16
  store i16 %half1, ptr addrspace(1) %out.8, align 8

  %zero = sub i32 %word0, 67305985
  %alias = getelementptr i8, ptr addrspace(1) %in.4, i32 %zero
  %old = load i32, ptr addrspace(1) %in.4, align 4
  store i32 7, ptr addrspace(1) %alias, align 4
  %unused = load i32, ptr addrspace(1) %in, align 8
  %new = load i32, ptr addrspace(1) %in.4, align 4
  %out.16 = getelementptr i8, ptr addrspace(1) %out, i64 16
  %out.20 = getelementptr i8, ptr addrspace(1) %out, i64 20
  %out.24 = getelementptr i8, ptr addrspace(1) %out, i64 24
  %out.25 = getelementptr i8, ptr addrspace(1) %out, i64 25
  %out.28 = getelementptr i8, ptr addrspace(1) %out, i64 28
  store i32 %old, ptr addrspace(1) %out.16, align 16
  store i32 %new, ptr addrspace(1) %out.20, align 4
  store i32 %new, ptr addrspace(1) %out.24, align 8
  store i8 -1, ptr addrspace(1) %out.25, align 1
  store i32 9, ptr addrspace(1) %out.28, align 4
  ret void
}

; Vectors of pointers: a struct index that is a vector, memory, comparisons and integers
; IN: 00000001 00000000 00000003 00000002 00000032 0000003c 00000046 00000050
; OUT: 00000050 00000100 00000008 00000000 ffffffe8 ffffffff 00000008 00000000 00000008 00000000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %slot = alloca <4 x ptr addrspace(1)>, align 32
  %indices = load <4 x i32>, ptr addrspace(1) %in, align 4
  %fields = getelementptr { i32, i32 }, ptr addrspace(1) %in, <4 x i32> %indices, <4 x i32> splat (i32 1)
  store <4 x ptr addrspace(1)> %fields, ptr %slot, align 32
  %third.at = getelementptr ptr addrspace(1), ptr %slot, i64 2
  %third = load ptr addrspace(1), ptr %third.at, align 8
  %r0 = load i32, ptr addrspace(1) %third, align 4
  store i32 %r0, ptr addrspace(1) %out, align 4
  %loaded = load <4 x ptr addrspace(1)>, ptr %slot, align 32
  %turned = shufflevector <4 x ptr addrspace(1)> %loaded, <4 x ptr addrspace(1)> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %below = icmp ult <4 x ptr addrspace(1)> %loaded, %turned
  %r1 = zext <4 x i1> %below to <4 x i8>
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 4
  store <4 x i8> %r1, ptr addrspace(1) %out1, align 4
  %x = ptrtoint <4 x ptr addrspace(1)> %loaded to <4 x i64>
  %y = ptrtoint <4 x ptr addrspace(1)> %turned to <4 x i64>
  %r2 = sub <4 x i64> %x, %y
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store <4 x i64> %r2, ptr addrspace(1) %out2, align 4
  ret void
}

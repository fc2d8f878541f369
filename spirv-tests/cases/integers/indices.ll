; Odd integers and i1 as indices and addresses. Only those of getelementptr are signed
; IN: 00000003 00000014 0000001e 00000028
; OUT: 0000001e 00000014 00000028 00000003 00000009 0000001e 00000028 0000001e
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %v = load <4 x i32>, ptr addrspace(1) %in, align 4
  %first = extractelement <4 x i32> %v, i32 0
  %bit = trunc i32 %first to i1
  %two = trunc i32 %first to i2
  %wide = sext i2 %two to i128
  %end = getelementptr i32, ptr addrspace(1) %in, i128 3
  %p = getelementptr i32, ptr addrspace(1) %end, i1 %bit
  %r0 = load i32, ptr addrspace(1) %p, align 4
  store i32 %r0, ptr addrspace(1) %out, align 4
  %q = getelementptr i32, ptr addrspace(1) %p, i2 %two
  %r1 = load i32, ptr addrspace(1) %q, align 4
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 4
  store i32 %r1, ptr addrspace(1) %out1, align 4
  %r2 = extractelement <4 x i32> %v, i2 %two
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i32 %r2, ptr addrspace(1) %out2, align 4
  %r3 = insertelement <4 x i32> %v, i32 9, i1 %bit
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 12
  store <4 x i32> %r3, ptr addrspace(1) %out3, align 4
  %address = ptrtoint ptr addrspace(1) %end to i128
  %back = shl i128 %wide, 2
  %moved = add i128 %address, %back
  %s = inttoptr i128 %moved to ptr addrspace(1)
  %r4 = load i32, ptr addrspace(1) %s, align 4
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 28
  store i32 %r4, ptr addrspace(1) %out4, align 4
  ret void
}

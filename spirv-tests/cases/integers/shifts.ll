; Wide shifts by zero, by whole limbs and by the maximum amount
; IN: 12345679 9abcdef0 0fedcba9 87654321 f0000001 deadbeef 000055aa c7478000
; OUT: 12345679 9abcdef0 0fedcba9 87654321 f0000001 deadbeef 000000aa 00000000 00000000 00000000 34567900 bcdef012
; OUT: 0000a99a 00000000 3c800000 78091a2b d4cd5e6f 9087f6e5 00c3b2a1 00000000 00000000 00000000 00000000 00000000
; OUT: 80000000 12345679 9abcdef0 0fedcba9 87654321 f0000001 deadbeef 000001aa adbeeff0 0000aade 00000000 00000000
; OUT: 00000000 db970000 ca86421f 0000030e 5b7ddfe0 000155bd 00000000 01000000 00000000 00000000 00000000 00000000
; OUT: 00000000 00000000 12345679 9abcdef0 0fedcba9 87654321 f0000001 deadbeef 000001aa adbeeff0 ffffaade ffffffff
; OUT: ffffffff ffffffff db97ffff ca86421f 0000030e 5b7ddfe0 ffff55bd ffffffff ffffffff ffffffff ffffffff ffffffff
; OUT: ffffffff ffffffff ffffffff fe000000 5bd5b7dd fffffff5 ffffffff ffffffff ffffffff 000000ff 00000000 00000000
; OUT: 00000000 00000000 12345679 9abcdef0 000000a9
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %bits = load i224, ptr addrspace(1) %in, align 4
  %counts.at = getelementptr i8, ptr addrspace(1) %in, i64 28
  %counts = load <4 x i8>, ptr addrspace(1) %counts.at, align 4
  %a = trunc i224 %bits to i200
  %wide = zext <4 x i8> %counts to <4 x i200>
  %one = insertelement <4 x i200> poison, i200 %a, i32 0
  %all = shufflevector <4 x i200> %one, <4 x i200> poison, <4 x i32> zeroinitializer
  %r0 = shl <4 x i200> %all, %wide
  store <4 x i200> %r0, ptr addrspace(1) %out, align 4
  %r1 = lshr <4 x i200> %all, %wide
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 100
  store <4 x i200> %r1, ptr addrspace(1) %out1, align 4
  %r2 = ashr <4 x i200> %all, %wide
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 200
  store <4 x i200> %r2, ptr addrspace(1) %out2, align 4
  %r3 = ashr i200 %a, 131
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 300
  store i200 %r3, ptr addrspace(1) %out3, align 4
  %r4 = shl i200 %a, 128
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 328
  store i200 %r4, ptr addrspace(1) %out4, align 4
  ret void
}

; Lanes of odd widths, and of i1, lie in memory with no padding between them
; IN: 35c7c794 f5c72f2d 2c3d5b76 1341aa62 fa5794fb fad1560e 3aba45fb 8888fe57 5fd483ed 0a142cce ac2c592b 20790a0c
; IN: 8f7ded58
; OUT: 0ff1fcf4 05f4fafc 1d46ce9c 0000007f 311eadbb ffffffd5 000000ff 052ea9f1 c545ba04 000000a8 cbfa907d 61428599
; OUT: 95858b21 040f2141 0000000b 00000077
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a = load <8 x i5>, ptr addrspace(1) %in, align 4
  %b.at = getelementptr i8, ptr addrspace(1) %in, i64 8
  %b = load <3 x i24>, ptr addrspace(1) %b.at, align 4
  %c.at = getelementptr i8, ptr addrspace(1) %in, i64 20
  %c = load <72 x i1>, ptr addrspace(1) %c.at, align 4
  %d.at = getelementptr i8, ptr addrspace(1) %in, i64 32
  %d = load <2 x i68>, ptr addrspace(1) %d.at, align 4
  %r0 = sext <8 x i5> %a to <8 x i8>
  store <8 x i8> %r0, ptr addrspace(1) %out, align 4
  %r1 = mul <8 x i5> %a, splat (i5 3)
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store <8 x i5> %r1, ptr addrspace(1) %out1, align 4
  %r2 = ashr <3 x i24> %b, <i24 1, i24 9, i24 23>
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store <3 x i24> %r2, ptr addrspace(1) %out2, align 4
  %r3 = add <72 x i1> %c, splat (i1 true)
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 28
  store <72 x i1> %r3, ptr addrspace(1) %out3, align 4
  %r4 = lshr <2 x i68> %d, splat (i68 3)
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 40
  store <2 x i68> %r4, ptr addrspace(1) %out4, align 4
  %negative = icmp slt <8 x i5> %a, zeroinitializer
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 60
  store <8 x i1> %negative, ptr addrspace(1) %out5, align 4
  ret void
}

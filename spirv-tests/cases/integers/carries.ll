; Carries and borrows that run through every limb
; IN: ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 7fffffff 00000001 00000000 00000000 00000000
; IN: 00000000 00000000 00000000 00000000
; OUT: 00000000 00000000 00000000 00000000 00000000 00000000 00000000 80000000 00000002 00000000 00000000 00000000
; OUT: 00000000 00000000 00000000 80000000 00000001 00000000 00000000 00000000 00000000 00000000 00000000 00000000
; OUT: ffffffff ffffffff ffffffff ffffffff fffffffe ffffffff ffffffff 7fffffff ffffffff ffffffff ffffffff ffffffff
; OUT: ffffffff
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a = load i256, ptr addrspace(1) %in, align 4
  %b.at = getelementptr i8, ptr addrspace(1) %in, i64 32
  %b = load i256, ptr addrspace(1) %b.at, align 4
  %r0 = add i256 %a, %b
  store i256 %r0, ptr addrspace(1) %out, align 4
  %r1 = sub i256 %b, %a
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store i256 %r1, ptr addrspace(1) %out1, align 4
  %r2 = mul i256 %a, %a
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 64
  store i256 %r2, ptr addrspace(1) %out2, align 4
  %r3 = mul i256 %a, 340282366920938463463374607431768211457
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 96
  store i256 %r3, ptr addrspace(1) %out3, align 4
  %x = trunc i256 %a to i130
  %square = mul i130 %x, %x
  %negated = sub i130 0, %square
  %r4 = sext i130 %negated to i160
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 128
  store i160 %r4, ptr addrspace(1) %out4, align 4
  ret void
}

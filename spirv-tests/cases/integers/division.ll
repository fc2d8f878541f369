; Wide division and remainder, of both signs, of large and of small operands
; IN: 12345678 9abcdef0 0fedcba9 87654321 f0000001 deadbeef 00001234 00000077 00000000 00000000 ffffff00
; OUT: adb5e662 b8996ea6 02044d71 00000000 00000000 382b84fa fef20ac9 00000037 00000000 00000000 3861ee60 e6229087
; OUT: ffdd946f ffffffff ffffffff 68fb8ad8 d4466274 ffffffa4 ffffffff ffffffff 00000024 00000000 00000000 edcba987
; OUT: 6543210f f0123456 789abcde
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a = load i160, ptr addrspace(1) %in, align 4
  %b.at = getelementptr i8, ptr addrspace(1) %in, i64 20
  %b = load i160, ptr addrspace(1) %b.at, align 4
  %small.at = getelementptr i8, ptr addrspace(1) %in, i64 40
  %small = load i32, ptr addrspace(1) %small.at, align 4
  %r0 = udiv i160 %a, %b
  store i160 %r0, ptr addrspace(1) %out, align 4
  %r1 = urem i160 %a, %b
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 20
  store i160 %r1, ptr addrspace(1) %out1, align 4
  %r2 = sdiv i160 %a, %b
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 40
  store i160 %r2, ptr addrspace(1) %out2, align 4
  %r3 = srem i160 %a, %b
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 60
  store i160 %r3, ptr addrspace(1) %out3, align 4
  %x = sext i32 %small to i65
  %quotient = sdiv i65 %x, -7
  %r4 = sext i65 %quotient to i96
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 80
  store i96 %r4, ptr addrspace(1) %out4, align 4
  %all = trunc i160 %a to i128
  %r5 = urem i128 -1, %all
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 92
  store i128 %r5, ptr addrspace(1) %out5, align 4
  ret void
}

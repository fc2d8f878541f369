; A wide integer is rounded once: ties go to even, and a bit two limbs down breaks a tie
; IN: 00000000 00000000 00000000 00000000 00400000 00004000 00000001
; OUT: 76800000 76800001 7f800000 10000000 cad00000 00000001 49800000 00000000 3f800000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %tie = load i192, ptr addrspace(1) %in, align 4
  %bit.at = getelementptr i8, ptr addrspace(1) %in, i64 24
  %bit = load i32, ptr addrspace(1) %bit.at, align 4
  %low = zext i32 %bit to i192
  %above = or i192 %tie, %low
  %small = lshr i192 %tie, 64
  %negative = sub i192 0, %above
  %double.tie = shl i192 9007199254740993, 100
  %double.above = or i192 %double.tie, %low
  %nothing = lshr i192 %low, 1
  %r0 = uitofp i192 %small to float
  store float %r0, ptr addrspace(1) %out, align 4
  %small.above = or i192 %small, %low
  %r1 = uitofp i192 %small.above to float
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 4
  store float %r1, ptr addrspace(1) %out1, align 4
  %r2 = uitofp i192 %above to float
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store float %r2, ptr addrspace(1) %out2, align 4
  %r3 = sitofp i192 %negative to double
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 12
  store double %r3, ptr addrspace(1) %out3, align 4
  %r4 = uitofp i192 %double.above to double
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 20
  store double %r4, ptr addrspace(1) %out4, align 4
  %r5 = sitofp i192 %nothing to float
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 28
  store float %r5, ptr addrspace(1) %out5, align 4
  %r6 = sitofp i192 %low to float
  %out6 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store float %r6, ptr addrspace(1) %out6, align 4
  ret void
}

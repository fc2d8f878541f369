; Floats to odd and wide integers, toward zero
; IN: 8a885033 4e7c9e6c ff000000 bf400000
; OUT: 00000000 00000000 00000000 00000000 00000000 03300000 e6c8a885 000001c9 00000000 00000000 00000000 80000000
; OUT: 00000000 00000000 00000000 fffffd12 ffffffff ffffffff fffffd12 00000001
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %large = load double, ptr addrspace(1) %in, align 4
  %negative.at = getelementptr i8, ptr addrspace(1) %in, i64 8
  %negative = load float, ptr addrspace(1) %negative.at, align 4
  %fraction.at = getelementptr i8, ptr addrspace(1) %in, i64 12
  %fraction = load float, ptr addrspace(1) %fraction.at, align 4
  %r0 = fptoui double %large to i256
  store i256 %r0, ptr addrspace(1) %out, align 4
  %r1 = fptosi float %negative to i128
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store i128 %r1, ptr addrspace(1) %out1, align 4
  %r2 = fptoui float %fraction to i96
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 48
  store i96 %r2, ptr addrspace(1) %out2, align 4
  %scaled = fmul float %fraction, 1000.0
  %r3 = fptosi float %scaled to i96
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 60
  store i96 %r3, ptr addrspace(1) %out3, align 4
  %narrow = fptosi float %scaled to i11
  %r4 = sext i11 %narrow to i32
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 72
  store i32 %r4, ptr addrspace(1) %out4, align 4
  %one = fsub float 0.5, %fraction
  %bit = fptoui float %one to i1
  %r5 = zext i1 %bit to i32
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 76
  store i32 %r5, ptr addrspace(1) %out5, align 4
  ret void
}

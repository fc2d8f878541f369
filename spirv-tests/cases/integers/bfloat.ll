; Without its extension, bfloat is carried in an i16 and every result is rounded once
; CHECK-NOT: BFloat16
; IN: 3f813f80 7f7fc2f7 3b803b80 7f7f4321 00001000 3ff01000 bfbfffff
; OUT: 3f823f80 7f804216 3f014040 7f7f4458 bf81bf80 ff7f42f7 00010000 3b800000 3b800000 43210000 7f7f0000 00003f81
; OUT: 0000ce81 000000a1
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a = load <4 x bfloat>, ptr addrspace(1) %in, align 4
  %b.at = getelementptr i8, ptr addrspace(1) %in, i64 8
  %b = load <4 x bfloat>, ptr addrspace(1) %b.at, align 4
  %above.tie.at = getelementptr i8, ptr addrspace(1) %in, i64 16
  %above.tie = load double, ptr addrspace(1) %above.tie.at, align 4
  %integer.at = getelementptr i8, ptr addrspace(1) %in, i64 24
  %integer = load i32, ptr addrspace(1) %integer.at, align 4
  %r0 = fadd <4 x bfloat> %a, %b
  store <4 x bfloat> %r0, ptr addrspace(1) %out, align 4
  %r1 = fmul <4 x bfloat> %a, <bfloat 3.0, bfloat 0.5, bfloat -7.0, bfloat 1.0>
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store <4 x bfloat> %r1, ptr addrspace(1) %out1, align 4
  %r2 = fneg <4 x bfloat> %a
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store <4 x bfloat> %r2, ptr addrspace(1) %out2, align 4
  %less = fcmp olt <4 x bfloat> %a, %b
  %r3 = zext <4 x i1> %less to <4 x i8>
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 24
  store <4 x i8> %r3, ptr addrspace(1) %out3, align 4
  %r4 = fpext <4 x bfloat> %b to <4 x float>
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 28
  store <4 x float> %r4, ptr addrspace(1) %out4, align 4
  %r5 = fptrunc double %above.tie to bfloat
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 44
  store bfloat %r5, ptr addrspace(1) %out5, align 4
  %r6 = sitofp i32 %integer to bfloat
  %out6 = getelementptr i8, ptr addrspace(1) %out, i64 48
  store bfloat %r6, ptr addrspace(1) %out6, align 4
  %lane = extractelement <4 x bfloat> %b, i32 2
  %r7 = fptosi bfloat %lane to i32
  %out7 = getelementptr i8, ptr addrspace(1) %out, i64 52
  store i32 %r7, ptr addrspace(1) %out7, align 4
  ret void
}

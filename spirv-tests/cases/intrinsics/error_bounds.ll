; 1 / 3, sqrt(3), hypot(3, 4), exp(1), and the sine and cosine of 1. A bound below OpenCL's is met in double.
; CHECK: OpFDiv %float
; CHECK: OpExtInst %double .* sqrt
; CHECK: OpExtInst %float .* hypot
; CHECK: OpExtInst %double .* exp
; IN: 3f800000 40400000 40800000 00000000
; OUT: 3eaaaaab 3fddb3d7 40a00000 402df854 3f576aa4 3f0a5140
; ULPS: 1
target triple = "spir64"

declare float @llvm.fpbuiltin.fdiv.f32(float, float)
declare float @llvm.fpbuiltin.sqrt.f32(float)
declare float @llvm.fpbuiltin.hypot.f32(float, float)
declare float @llvm.fpbuiltin.exp.f32(float)
declare void @llvm.fpbuiltin.sincos.f32(float, ptr addrspace(1), ptr addrspace(1))

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %arguments = load <4 x float>, ptr addrspace(1) %in
  %one = extractelement <4 x float> %arguments, i32 0
  %three = extractelement <4 x float> %arguments, i32 1
  %four = extractelement <4 x float> %arguments, i32 2
  %quotient = call float @llvm.fpbuiltin.fdiv.f32(float %one, float %three) "fpbuiltin-max-error"="2.5"
  %root = call float @llvm.fpbuiltin.sqrt.f32(float %three) "fpbuiltin-max-error"="0.5"
  %length = call float @llvm.fpbuiltin.hypot.f32(float %three, float %four) "fpbuiltin-max-error"="4.0"
  %power = call float @llvm.fpbuiltin.exp.f32(float %one) "fpbuiltin-max-error"="1.0"
  %v0 = insertelement <4 x float> poison, float %quotient, i32 0
  %v1 = insertelement <4 x float> %v0, float %root, i32 1
  %v2 = insertelement <4 x float> %v1, float %length, i32 2
  %v3 = insertelement <4 x float> %v2, float %power, i32 3
  store <4 x float> %v3, ptr addrspace(1) %out
  %sine = getelementptr float, ptr addrspace(1) %out, i64 4
  %cosine = getelementptr float, ptr addrspace(1) %out, i64 5
  call void @llvm.fpbuiltin.sincos.f32(float %one, ptr addrspace(1) %sine, ptr addrspace(1) %cosine) "fpbuiltin-max-error"="1.0"
  ret void
}

; With contraction off, the product is rounded before the addition. Fused, the result would be 33800000.
; FLAGS: --spirv-fp-contract=off
; CHECK: ContractionOff
; IN: 3f800800 3f800800 bf801000
; OUT: 00000000
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %arguments = load <4 x float>, ptr addrspace(1) %in
  %a = extractelement <4 x float> %arguments, i32 0
  %b = extractelement <4 x float> %arguments, i32 1
  %c = extractelement <4 x float> %arguments, i32 2
  %result = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  store float %result, ptr addrspace(1) %out
  ret void
}

; Without contraction, llvm.fmuladd rounds twice and llvm.fma still rounds once.
; ENABLE: no_contraction
target triple = "spir64"

define float @multiply_add(float %a, float %b, float %c) {
  %unfused = call contract nnan float @llvm.fmuladd.f32(float %a, float %b, float %c)
  %fused = call float @llvm.fma.f32(float %a, float %b, float %unfused)
  ret float %fused
}

; Each allowed extension is used.
; FLAGS: --spirv-ext=+SPV_KHR_bit_instructions,+SPV_KHR_expect_assume,+SPV_KHR_fma,+SPV_EXT_arithmetic_fence
; CHECK: OpBitReverse %uint
; CHECK: OpExpectKHR %uint
; CHECK: OpAssumeTrueKHR
; CHECK: OpFmaKHR %float
; CHECK: OpArithmeticFenceEXT %float
target triple = "spir64-unknown-unknown"

define spir_func float @f(i32 %n, float %x) {
  %reversed = call i32 @llvm.bitreverse(i32 %n)
  %expected = call i32 @llvm.expect(i32 %reversed, i32 1)
  %is.set = icmp ne i32 %expected, 0
  call void @llvm.assume(i1 %is.set)
  %fused = call float @llvm.fma(float %x, float %x, float %x)
  %fenced = call float @llvm.arithmetic.fence(float %fused)
  ret float %fenced
}

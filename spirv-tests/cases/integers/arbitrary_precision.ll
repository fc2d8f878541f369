; With the extension an odd width up to 64 stays, and a wider one is still split
; FLAGS: --spirv-ext=+SPV_INTEL_arbitrary_precision_integers
; CHECK: OpTypeInt 13 0
; CHECK-NOT: OpTypeInt 100 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_func i13 @narrow(i13 %a, i100 %b, <2 x i13> %c) {
  %x = sext i13 %a to i100
  %product = mul i100 %x, %b
  %high = lshr i100 %product, 80
  %y = trunc i100 %high to i13
  %z = extractelement <2 x i13> %c, i32 1
  %quotient = sdiv i13 %y, %z
  ret i13 %quotient
}

; A float wider than double is rejected, and the error names its type
; ERROR: fp128
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_func double @twice(double %x) {
  %wide = fpext double %x to fp128
  %sum = fadd fp128 %wide, %wide
  %result = fptrunc fp128 %sum to double
  ret double %result
}

; No wider type can improve on OpenCL's accuracy for double.
; ERROR: llvm.fpbuiltin.sin is unsupported for double with an error bound of 1 ULP: OpenCL guarantees 4 ULP
target triple = "spir64"

declare double @llvm.fpbuiltin.sin.f64(double)

define spir_func double @sine(double %angle) {
  %result = call double @llvm.fpbuiltin.sin.f64(double %angle) "fpbuiltin-max-error"="1.0"
  ret double %result
}

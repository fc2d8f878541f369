; ERROR: llvm.fma: expected 3 arguments, found 1
target triple = "spir64-unknown-unknown"

declare float @llvm.fma.f32(float)

define spir_func void @bad(float %f) {
  %r = call float @llvm.fma.f32(float %f)
  ret void
}

; ERROR: llvm.experimental.constrained.sin is unsupported with round.upward
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(float %x) {
  call float @llvm.experimental.constrained.sin(float %x, metadata !"round.upward", metadata !"fpexcept.ignore")
  ret void
}

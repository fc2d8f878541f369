; ERROR: intrinsics (`llvm.*`) cannot be defined
target triple = "spir64-unknown-unknown"

define float @llvm.fabs.f32(float %x) {
  ret float %x
}

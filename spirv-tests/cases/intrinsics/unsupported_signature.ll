; ERROR: expected a vector of 2 x 3 elements
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(<4 x float> %x) {
  call <4 x float> @llvm.matrix.transpose(<4 x float> %x, i32 2, i32 3)
  ret void
}

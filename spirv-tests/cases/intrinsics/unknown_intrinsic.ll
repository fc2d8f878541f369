; ERROR: llvm.set.rounding
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(i32 %x) {
  call void @llvm.set.rounding(i32 %x)
  ret void
}

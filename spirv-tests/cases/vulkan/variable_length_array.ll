; A frame has a fixed size.
; FLAGS: --target-env vulkan1.3
; ERROR: alloca with a non-constant count is unsupported on Vulkan
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(i32 %count) {
  %array = alloca i32, i32 %count
  store volatile i32 1, ptr %array
  ret void
}

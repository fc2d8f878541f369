; A Vulkan module has no imports.
; FLAGS: --target-env vulkan1.3
; ERROR: function @missing is undefined
target triple = "spir64-unknown-unknown"

declare void @missing()

define spir_kernel void @test() {
  call void @missing()
  ret void
}

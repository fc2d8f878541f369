; Vulkan has no pipes.
; FLAGS: --target-env vulkan1.3
; ERROR: argument 1: type target("spirv.Pipe", 0) is unsupported on Vulkan
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(target("spirv.Pipe", 0) %pipe) {
  ret void
}

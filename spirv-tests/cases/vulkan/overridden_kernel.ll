; The only kernel is weak, and a function replaces it.
; FLAGS: --target-env vulkan1.3 inputs/overriding_function.ll
; ERROR: expected at least one kernel
target triple = "spir64-unknown-unknown"

define weak spir_kernel void @test() {
  ret void
}

; A cycle through the dispatcher of an indirect call.
; FLAGS: --target-env vulkan1.3
; ERROR: recursion is unsupported on Vulkan: an indirect call -> @apply -> an indirect call
target triple = "spir64-unknown-unknown"

define internal void @apply(ptr %function) {
  call void %function(ptr %function)
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call void @apply(ptr @apply)
  ret void
}

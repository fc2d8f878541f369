; An error in inlined code names the callee and its instruction.
; FLAGS: --target-env vulkan1.3
; ERROR: @callee
; ERROR: %array = alloca i32, i32 %count
target triple = "spir64-unknown-unknown"

define internal i32 @callee(i32 %count) {
  %array = alloca i32, i32 %count
  %value = load volatile i32, ptr %array
  ret i32 %value
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %count = load i32, ptr addrspace(1) %in
  %value = call i32 @callee(i32 %count)
  store i32 %value, ptr addrspace(1) %out
  ret void
}

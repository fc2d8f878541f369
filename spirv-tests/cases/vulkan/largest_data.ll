; The largest data buffer fills one `OpString`.
; FLAGS: --target-env vulkan1.3
; CHECK: ProgramScopeVariablePointerPushConstant
target triple = "spir64-unknown-unknown"

@buffer = addrspace(1) global [131065 x i8] zeroinitializer

define spir_kernel void @fill() {
  store i8 1, ptr addrspace(1) @buffer
  ret void
}

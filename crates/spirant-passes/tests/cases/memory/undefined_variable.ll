; A Vulkan module has no imports.
target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

@counter = external addrspace(1) global i32

define spir_kernel void @kernel() {
  store i32 1, ptr addrspace(1) @counter
  ret void
}

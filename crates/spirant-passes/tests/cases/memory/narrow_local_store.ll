; A byte store into a word that other work-items share is a compare-exchange loop.
target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

define spir_kernel void @kernel(ptr addrspace(3) %words, i32 %index) {
  store i32 0, ptr addrspace(3) %words, align 4
  %byte = getelementptr i8, ptr addrspace(3) %words, i32 %index
  store i8 7, ptr addrspace(3) %byte, align 1
  ret void
}

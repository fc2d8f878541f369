; Arguments become loads. The struct exceeds the push constants, so it and the next argument are uniforms.
target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

define spir_kernel void @kernel(ptr addrspace(1) %out, i1 %flag, ptr addrspace(3) %scratch, ptr byval([30 x i32]) %table, i16 %last) {
  %word = load i32, ptr %table
  store i32 %word, ptr addrspace(3) %scratch
  %value = select i1 %flag, i16 %last, i16 0
  store i16 %value, ptr addrspace(1) %out
  ret void
}

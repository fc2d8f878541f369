; An access below the alignment of its scalar type is split.
target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

define float @load_float(ptr addrspace(1) %pointer) {
  %value = load float, ptr addrspace(1) %pointer, align 2
  ret float %value
}

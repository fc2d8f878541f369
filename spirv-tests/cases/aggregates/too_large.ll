; An expansion beyond the limit is an error
; ERROR: too many instructions made from one instruction
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_func void @clear(ptr addrspace(1) %p) {
  store [100000000 x [1000 x i1]] zeroinitializer, ptr addrspace(1) %p, align 1
  ret void
}

; An atomic access cannot be split
; ERROR: atomic
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_func void @publish(ptr addrspace(1) %p, i128 %x) {
  store atomic i128 %x, ptr addrspace(1) %p seq_cst, align 16
  ret void
}

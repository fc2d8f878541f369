; An access through a generic pointer of unknown provenance branches on its tag.
; ENABLE: no_inlining
target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

@shared = internal addrspace(3) global i32 undef, align 4

define i32 @load_word(ptr addrspace(4) %pointer) {
  %word = load i32, ptr addrspace(4) %pointer, align 4
  ret i32 %word
}

define void @pass_addresses() {
  %private = alloca i32, align 4
  %generic = addrspacecast ptr %private to ptr addrspace(4)
  %first = call i32 @load_word(ptr addrspace(4) %generic)
  %second = call i32 @load_word(ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4)))
  ret void
}

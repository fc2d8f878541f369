; ERROR: SPV_INTEL_inline_assembly
target triple = "spir64-unknown-unknown"

define spir_func i32 @add(i32 %a, ptr addrspace(1) %p) {
  %sum = call i32 asm "add $0, $1, $2", "=r,r,r"(i32 %a, i32 1)
  %again = call i32 asm "add $0, $1, $2", "=r,r,r"(i32 %sum, i32 1)
  call void asm sideeffect "prefetch $0", "r"(ptr addrspace(1) %p)
  ret i32 %again
}

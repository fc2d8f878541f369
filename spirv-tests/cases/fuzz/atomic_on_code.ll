; FLAGS: --spirv-ext=+SPV_INTEL_function_pointers
; ERROR: expected a pointer to writable memory
target triple = "spir64"

define i32 @f(ptr addrspace(9) %code) {
  %old = atomicrmw add ptr addrspace(9) %code, i32 1 monotonic
  ret i32 %old
}

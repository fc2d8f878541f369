; ERROR: in the same address space
target triple = "spir64-unknown-unknown"

define spir_func void @bad(ptr addrspace(1) %g) {
  %r = bitcast ptr addrspace(1) %g to ptr
  ret void
}

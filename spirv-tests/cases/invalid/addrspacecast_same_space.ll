; ERROR: in another address space
target triple = "spir64-unknown-unknown"

define spir_func void @bad(ptr %p) {
  %r = addrspacecast ptr %p to ptr
  ret void
}

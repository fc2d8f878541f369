; The constructor of a discarded comdat does not run.
; FLAGS: inputs/comdat_constructor.ll
; OUT: 00000001
; BROKEN-ON: pocl does not run constructors
target triple = "spir64-unknown-unknown"

$counter = comdat any

@counter = linkonce_odr addrspace(1) global i32 0, comdat, align 4
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @increment_counter, ptr addrspacecast (ptr addrspace(1) @counter to ptr) }]

define internal spir_func void @increment_counter() comdat($counter) {
entry:
  %old = load i32, ptr addrspace(1) @counter, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) @counter, align 4
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %value = load i32, ptr addrspace(1) @counter, align 4
  store i32 %value, ptr addrspace(1) %out, align 4
  ret void
}

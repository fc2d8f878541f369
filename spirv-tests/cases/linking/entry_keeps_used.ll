; --entry keeps the variables of llvm.compiler.used, which a HIP runtime looks up by name.
; FLAGS: --entry test
; CHECK: "counter.managed" Export
; CHECK-NOT: "other"
target triple = "spir64-unknown-unknown"

@counter.managed = addrspace(1) global i32 7
@llvm.compiler.used = appending global [2 x ptr] [ptr addrspacecast (ptr addrspace(1) @counter.managed to ptr), ptr @other]

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  ret void
}

define spir_kernel void @other() {
  ret void
}

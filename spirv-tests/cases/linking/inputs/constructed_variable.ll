; A variable that a constructor sets.
target triple = "spir64-unknown-unknown"

@scale = addrspace(1) global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @initialize, ptr null }]

define internal spir_func void @initialize() {
  store i32 42, ptr addrspace(1) @scale
  ret void
}

target triple = "spir64-unknown-unknown"

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @set_count, ptr null }]
@count = external addrspace(1) global i32

define internal spir_func void @set_count() {
  store i32 42, ptr addrspace(1) @count
  ret void
}

define spir_func i32 @get_seven() {
  ret i32 7
}

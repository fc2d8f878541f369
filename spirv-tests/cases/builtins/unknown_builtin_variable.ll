; An unknown `@__spirv_BuiltIn*` variable is not an import.
; ERROR: __spirv_BuiltInUndefined is not a known builtin variable
target triple = "spir64-unknown-unknown"

@__spirv_BuiltInUndefined = external addrspace(1) constant i32

define spir_func i32 @read_variable() {
  %value = load i32, ptr addrspace(1) @__spirv_BuiltInUndefined
  ret i32 %value
}

; An unknown `__spirv_BuiltIn*` function is not an import.
; ERROR: __spirv_BuiltInUndefinedFunction: the name is not that of a known builtin variable
target triple = "spir64"

@__spirv_BuiltInUndefinedVariable = external addrspace(1) constant i32

declare spir_func i32 @_Z32__spirv_BuiltInUndefinedFunctionv()

define spir_kernel void @read_builtins(ptr addrspace(1) %output) {
  %first = load i32, ptr addrspace(1) @__spirv_BuiltInUndefinedVariable
  %second = call spir_func i32 @_Z32__spirv_BuiltInUndefinedFunctionv()
  %sum = add i32 %first, %second
  store i32 %sum, ptr addrspace(1) %output
  ret void
}

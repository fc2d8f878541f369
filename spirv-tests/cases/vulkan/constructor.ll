; The loader runs the constructors before the first kernel, and the destructors when it releases the module.
; FLAGS: --target-env vulkan1.3
; CHECK: OpEntryPoint GLCompute .* "spirant.constructors"
; OUT: 00000001
; PRINTS: 2
target triple = "spir64-unknown-unknown"

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @initialize, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @finalize, ptr null }]
@value = addrspace(1) global i32 0
@format = private addrspace(2) constant [4 x i8] c"%d\0A\00"

define internal void @initialize() {
  store i32 1, ptr addrspace(1) @value
  ret void
}

define internal void @finalize() {
  %value = load i32, ptr addrspace(1) @value
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %value)
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %old = load i32, ptr addrspace(1) @value
  store i32 %old, ptr addrspace(1) %out
  store i32 2, ptr addrspace(1) @value
  ret void
}

declare spir_func i32 @printf(ptr addrspace(2), ...)

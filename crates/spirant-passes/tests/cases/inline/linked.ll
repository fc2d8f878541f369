; The types, constants and symbols of another input are imported, and its builtins are expanded.
; LINK: inputs/callee.ll
target triple = "spir64-unknown-unknown"
declare void @callee(ptr)

define spir_kernel void @test() {
  %variable = alloca [2 x i64]
  call void @callee(ptr %variable)
  ret void
}

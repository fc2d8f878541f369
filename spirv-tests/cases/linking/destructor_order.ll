; Destructors run in descending order of priority. A function may be a constructor too.
; CHECK: OpEntryPoint Kernel %\w+ "spirant.destructors"
; CHECK: OpFunctionCall %void %late
; CHECK: OpFunctionCall %void %early
target triple = "spir64-unknown-unknown"

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @early, ptr null }]
@llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @early, ptr null }, { i32, ptr, ptr } { i32 2, ptr @late, ptr null }]

define internal spir_func void @early() {
  ret void
}

define internal spir_func void @late() {
  ret void
}

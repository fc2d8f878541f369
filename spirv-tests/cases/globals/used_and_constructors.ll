; What llvm.used names is kept, and an empty list of constructors is nothing
; CHECK: OpName %kept "kept"
; CHECK-NOT: dropped
; CHECK-NOT: llvm\.
target triple = "spirv64-unknown-unknown"

@llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
@llvm.global_ctors = appending global [0 x { i32, ptr, ptr }] zeroinitializer

define internal spir_func void @kept() {
  ret void
}

define internal spir_func void @dropped() {
  ret void
}

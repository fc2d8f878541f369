; A function that can trap keeps its declared signature for a call through a pointer, and under an exported alias.
; FLAGS: --spirv-ext=+SPV_INTEL_function_pointers
; CHECK: LinkageAttributes "other_name" Export
; IN: 6
; OUT: 7
target triple = "spir64-unknown-unknown"

@other_name = alias i32 (i32), ptr @increment

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca ptr
  store volatile ptr @increment, ptr %slot
  %callee = load volatile ptr, ptr %slot
  %x = load i32, ptr addrspace(1) %in
  %y = call spir_func i32 %callee(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}

define internal spir_func i32 @increment(i32 %x) {
  %is.last = icmp eq i32 %x, -1
  br i1 %is.last, label %bad, label %good

bad:
  call void @llvm.trap()
  unreachable

good:
  %y = add i32 %x, 1
  ret i32 %y
}

declare void @llvm.trap()

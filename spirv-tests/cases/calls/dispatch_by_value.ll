; A dispatched callee modifies its own copy of a byval argument.
; IN: 00000005
; OUT: 00000006 00000005
target triple = "spir64-unknown-unknown"

@table = internal addrspace(1) constant [1 x ptr] [ptr @increment]

define internal spir_func i32 @increment(ptr byval({ i32 }) %copy) {
  %old = load i32, ptr %copy
  %new = add i32 %old, 1
  store volatile i32 %new, ptr %copy
  ret i32 %new
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %original = alloca { i32 }
  %input = load i32, ptr addrspace(1) %in
  store i32 %input, ptr %original
  %function = load volatile ptr, ptr addrspace(1) @table
  %result = call spir_func i32 %function(ptr byval({ i32 }) %original)
  store i32 %result, ptr addrspace(1) %out
  %kept = load i32, ptr %original
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %kept, ptr addrspace(1) %out.1
  ret void
}

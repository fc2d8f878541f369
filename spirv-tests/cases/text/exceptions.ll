; Nothing unwinds, so an `invoke` is a call and a branch, and a landing pad is dead code with all that it refers to.
; CHECK-NOT: LinkageAttributes
; IN: 00000005
; OUT: 00000016 0000000b
target triple = "spir64-unknown-unknown"

@type_info = external addrspace(1) constant ptr

declare i32 @personality(...)
declare void @handle_exception(ptr, i32)

define internal spir_func i32 @add(i32 %a, i32 %b) noinline {
  %sum = add i32 %a, %b
  ret i32 %sum
}

define internal spir_func void @write(ptr addrspace(1) %address, i32 %value) noinline {
  store i32 %value, ptr addrspace(1) %address
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) personality ptr @personality {
entry:
  %input = load i32, ptr addrspace(1) %in
  %first = invoke spir_func noundef i32 @add(i32 %input, i32 6) nounwind to label %second unwind label %pad
second:
  %address = getelementptr i32, ptr addrspace(1) %out, i64 1
  invoke spir_func void @write(ptr addrspace(1) %address, i32 %first) to label %third unwind label %pad
third:
  %doubled = invoke spir_func i32 @add(i32 %first, i32 %first) to label %join unwind label %pad
pad:
  %stage = phi i32 [ 0, %entry ], [ %first, %second ], [ %input, %third ]
  %exception = landingpad { ptr, i32 } cleanup catch ptr addrspace(1) @type_info filter [0 x ptr] zeroinitializer
  %object = extractvalue { ptr, i32 } %exception, 0
  invoke void @handle_exception(ptr %object, i32 %stage) to label %join unwind label %terminate
terminate:
  %nested = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %nested
join:
  %result = phi i32 [ %doubled, %third ], [ -1, %pad ]
  store i32 %result, ptr addrspace(1) %out
  ret void
}

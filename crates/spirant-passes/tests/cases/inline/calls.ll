; Nested calls, several returns, `byval`, and a trap that needs no flag afterwards.
target triple = "spir64-unknown-unknown"

define internal i32 @checked(ptr byval(i32) %copy) {
entry:
  %value = load i32, ptr %copy
  switch i32 %value, label %other [ i32 0, label %trap  i32 1, label %one ]
trap:
  call void @llvm.trap()
  unreachable
one:
  ret i32 10
other:
  store i32 0, ptr %copy
  ret i32 %value
}

define internal i32 @wrapper(ptr %pointer) {
  %result = call i32 @checked(ptr byval(i32) %pointer)
  ret i32 %result
}

define spir_kernel void @test() {
entry:
  %variable = alloca i32
  store i32 5, ptr %variable
  br label %loop
loop:
  %previous = phi i32 [ 0, %entry ], [ %result, %loop ]
  %result = call i32 @wrapper(ptr %variable)
  %more = icmp ne i32 %result, %previous
  br i1 %more, label %loop, label %end
end:
  ret void
}

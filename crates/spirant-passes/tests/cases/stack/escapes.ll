; Only the alloca that reaches the next iteration is taken from the stack.
target triple = "spir64-unknown-unknown"

define void @loop(i1 %continues) {
entry:
  br label %loop
loop:
  %previous = phi ptr [ null, %entry ], [ %node, %loop ]
  %node = alloca ptr
  %temporary = alloca i32
  store ptr %previous, ptr %node
  store i32 0, ptr %temporary
  br i1 %continues, label %loop, label %exit
exit:
  ret void
}

; ERROR: a phi must precede all other instructions of its block
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = add i32 %i, 1
  br label %join
join:
  %y = add i32 %i, 2
  %r = phi i32 [ 0, %entry ], [ %x, %then ]
  ret void
}

; ERROR: entry 3 of phi: the incoming block is not a predecessor
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = add i32 %i, 1
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %x, %then ], [ 2, %join ]
  ret void
}

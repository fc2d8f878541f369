; ERROR: phi: expected entries for 2 predecessors, found 1
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = add i32 %i, 1
  br label %join
join:
  %r = phi i32 [ %x, %then ]
  ret void
}

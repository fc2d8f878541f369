; Edges that match no construct store a label.
target triple = "spir64-unknown-unknown"

define i32 @short_circuit(i1 %a, i1 %b) {
entry:
  br i1 %a, label %right, label %else
right:
  br i1 %b, label %then, label %else
then:
  br label %end
else:
  br label %end
end:
  %result = phi i32 [ 1, %then ], [ 2, %else ]
  ret i32 %result
}

define i32 @multilevel_exit(i1 %a, i1 %b, i1 %c, i32 %x) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %sum = add i32 %x, 1
  br i1 %a, label %end, label %inner_latch
inner_latch:
  br i1 %b, label %inner, label %outer_latch
outer_latch:
  br i1 %c, label %outer, label %end
end:
  ret i32 %sum
}

define void @irreducible(i1 %a, i1 %b) {
entry:
  br i1 %a, label %first, label %second
first:
  br label %second
second:
  br i1 %b, label %first, label %end
end:
  ret void
}

; Selections, switches and loops with `break` and `continue` keep their phis and need no variable.
target triple = "spir64-unknown-unknown"

define i32 @nested_selections(i1 %a, i1 %b, i32 %x) {
entry:
  br i1 %a, label %outer, label %end
outer:
  br i1 %b, label %then, label %else
then:
  %sum = add i32 %x, 1
  br label %end
else:
  %product = mul i32 %x, 3
  br label %end
end:
  %result = phi i32 [ 0, %entry ], [ %sum, %then ], [ %product, %else ]
  ret i32 %result
}

define i32 @early_returns(i1 %a, i1 %b) {
entry:
  br i1 %a, label %first, label %next
first:
  ret i32 1
next:
  br i1 %b, label %second, label %third
second:
  ret i32 2
third:
  unreachable
}

define i32 @cases(i32 %x) {
entry:
  switch i32 %x, label %end [ i32 1, label %one  i32 2, label %two  i32 3, label %two ]
one:
  br label %end
two:
  br label %end
end:
  %result = phi i32 [ 0, %entry ], [ 10, %one ], [ 20, %two ]
  ret i32 %result
}

define i32 @loop(i32 %n, i1 %a, i1 %b) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %end
body:
  br i1 %a, label %test, label %rest
test:
  br i1 %b, label %latch, label %rest
rest:
  %found = icmp eq i32 %i, 7
  br i1 %found, label %break, label %latch
break:
  %double = shl i32 %i, 1
  br label %end
latch:
  %next = add i32 %i, 1
  br label %header
end:
  %result = phi i32 [ -1, %header ], [ %double, %break ]
  ret i32 %result
}

define void @infinite_loop() {
entry:
  br label %loop
loop:
  br label %loop
}

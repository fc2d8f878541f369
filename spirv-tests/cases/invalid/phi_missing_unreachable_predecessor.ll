; ERROR: phi: expected entries for 2 predecessors, found 1
target triple = "spir64-unknown-unknown"

define spir_func void @bad() {
entry:
  br label %join
dead:
  br label %join
join:
  %r = phi i32 [ 0, %entry ]
  ret void
}

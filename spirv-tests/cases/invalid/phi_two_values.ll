; ERROR: entry 2 of phi: conflicts with an earlier entry for the same predecessor
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %r = phi i32 [ 0, %entry ], [ 1, %entry ]
  ret void
}

; ERROR: the entry block cannot have a phi
target triple = "spir64-unknown-unknown"

define spir_func void @bad() {
entry:
  %r = phi i32 [ 0, %entry ]
  ret void
}

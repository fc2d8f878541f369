; ERROR: the entry block cannot be the target of a branch
target triple = "spir64-unknown-unknown"

define spir_func void @bad() {
entry:
  br label %entry
}

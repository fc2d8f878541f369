; ERROR: index 2 is out of range for { i32, float }
target triple = "spir64-unknown-unknown"

define spir_func void @bad({ i32, float } %s) {
  %r = insertvalue { i32, float } %s, i32 0, 2
  ret void
}

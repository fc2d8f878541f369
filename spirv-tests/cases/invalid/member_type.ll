; ERROR: inserted value: expected float, found i32
target triple = "spir64-unknown-unknown"

define spir_func void @bad({ i32, float } %s) {
  %r = insertvalue { i32, float } %s, i32 0, 1
  ret void
}

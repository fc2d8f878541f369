; ERROR: index 2: expected an array, struct or vector to index, found i32
target triple = "spir64-unknown-unknown"

define spir_func void @bad(ptr %p) {
  %r = getelementptr i32, ptr %p, i32 0, i32 1
  ret void
}

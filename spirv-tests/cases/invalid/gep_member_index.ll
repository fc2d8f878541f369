; ERROR: index 2 is out of range for { i32, float }
target triple = "spir64-unknown-unknown"

define spir_func void @bad(ptr %p) {
  %r = getelementptr { i32, float }, ptr %p, i32 0, i32 2
  ret void
}

; ERROR: index 2: expected a constant i32 to select a member of { i32, float }
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i, ptr %p) {
  %r = getelementptr { i32, float }, ptr %p, i32 0, i32 %i
  ret void
}

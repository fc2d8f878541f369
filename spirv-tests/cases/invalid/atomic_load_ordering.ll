; ERROR: atomic load: ordering `release` is invalid
target triple = "spir64-unknown-unknown"

define spir_func void @bad(ptr %p) {
  %r = load atomic i32, ptr %p release, align 4
  ret void
}

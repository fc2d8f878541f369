; ERROR: cmpxchg failure: ordering `release` is invalid
target triple = "spir64-unknown-unknown"

define spir_func void @bad(ptr %p) {
  %r = cmpxchg ptr %p, i32 0, i32 1 seq_cst release
  ret void
}

; ERROR: atomic store: ordering `acquire` is invalid
target triple = "spir64-unknown-unknown"

define spir_func void @bad(ptr %p) {
  store atomic i32 0, ptr %p acquire, align 4
  ret void
}

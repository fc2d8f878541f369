; ERROR: accessed type: expected a sized type, found %T
target triple = "spir64-unknown-unknown"

%T = type opaque

define spir_func void @bad(ptr %p) {
  %r = load %T, ptr %p, align 4
  ret void
}

; ERROR: allocated type: expected a sized type, found %T
target triple = "spir64-unknown-unknown"

%T = type opaque

define spir_func void @bad() {
  %r = alloca %T
  ret void
}

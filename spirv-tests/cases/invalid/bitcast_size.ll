; ERROR: invalid bitcast from i64 to float: expected a conversion from a number or vector to one of the same size
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i64 %l) {
  %r = bitcast i64 %l to float
  ret void
}

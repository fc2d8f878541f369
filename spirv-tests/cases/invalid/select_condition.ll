; ERROR: condition: expected i1, or a vector of i1 with the lane count of the other operands, found i32
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i, i64 %l) {
  %r = select i32 %i, i64 %l, i64 0
  ret void
}

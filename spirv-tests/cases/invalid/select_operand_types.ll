; ERROR: operand 3: expected i32, found i64
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i, i64 %l, i1 %c) {
  %r = select i1 %c, i32 %i, i64 %l
  ret void
}

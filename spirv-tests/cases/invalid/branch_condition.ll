; ERROR: condition: expected i1, found i32
target triple = "spir64-unknown-unknown"

define spir_func void @bad(i32 %i) {
  br i32 %i, label %end, label %end
end:
  ret void
}
